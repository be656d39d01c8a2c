import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyLive } from "@/server/backup/copy-live";
import { git, makeRepository, startProgram, temporaryFolder, writeFiles } from "../support";

const CHURN = `for n in $(seq 25); do
  echo $n > $n.txt; git add $n.txt; git -c user.name=T -c user.email=t@example.com commit -qm $n; git repack -adq
done`;

test("a copy is whole although git commits and repacks meanwhile", async () => {
  const repository = makeRepository({ "a.txt": "a" });
  const { finished } = startProgram("sh", ["-ec", CHURN], { cwd: repository });
  let isOver = false;
  void finished.then(() => {
    isOver = true;
  });
  const copies = [];
  do {
    const copy = join(temporaryFolder(), "copy.git");
    await copyLive(join(repository, ".git"), copy);
    copies.push(copy);
  } while (!isOver && copies.length < 30);
  expect((await finished).code).toBe(0);
  for (const copy of copies) expect(git(copy, "rev-list", "--objects", "--all")).toContain("a.txt");
});

test("a deploy key and locks stay behind, and a branch with such a name does not", async () => {
  const [hubs, copy] = [temporaryFolder(), join(temporaryFolder(), "hubs")];
  const names = ["deploy-key-1", "config.lock", "refs/heads/tmp-fix", "refs/heads/main.lock", "objects/tmp_obj_1"];
  writeFiles(join(hubs, "one.git"), Object.fromEntries(names.map((name) => [name, "x"])));
  await copyLive(hubs, copy);
  const files = readdirSync(copy, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ name }) => name)).toEqual(["tmp-fix"]);
});
