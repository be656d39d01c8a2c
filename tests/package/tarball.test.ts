import { chmodSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { packageRoot } from "@/node/package";
import { git, temporaryFolder, writeFiles } from "../support";
import { expectInstallationToWork, INSTALL_TIMEOUT_MS, npm } from "./installation";

const project = temporaryFolder("installed");
const bin = join(project, "node_modules/.bin/ralph-fleet");
let packed: string[];

beforeAll(async () => {
  const [{ filename, files }] = JSON.parse(await npm(packageRoot, "pack", "--json", "--pack-destination", project));
  packed = files.map(({ path }) => path);
  writeFiles(project, { "package.json": "{}" });
  chmodSync(project, 0o755);
  await npm(project, "install", "--ignore-scripts", `./${filename}`);
}, INSTALL_TIMEOUT_MS);

test("the package has the workflows and the examples, and no tests or cache", () => {
  const data = git(packageRoot, "ls-files", "workflows", "examples").split("\n");
  expect(packed).toEqual(expect.arrayContaining([...data, "LICENSE"]));
  expect(packed.filter((path) => /^(tests|\.next\/(cache|node_modules))\/|\.map$/.test(path))).toEqual([]);
});

test("installed without install scripts, it serves pages and lands a run", () => expectInstallationToWork({ bin }));

test("it does so for a user who is not root", async () => {
  const nobody = 65534;
  await expectInstallationToWork({ bin, uid: process.getuid?.() === 0 ? nobody : undefined });
});
