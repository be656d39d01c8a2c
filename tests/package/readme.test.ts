import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageRoot } from "@/node/package";
import { CLAUDE_CODE_VERSION } from "../e2e/agent-binaries";
import { runOffline } from "../e2e/offline";
import { requireProgram, temporaryFolder, writeFiles } from "../support";
import { INSTALL_TIMEOUT_MS, runWithNpmSettings } from "./installation";

const blocks = readFileSync(join(packageRoot, "README.md"), "utf8").matchAll(/^```(?:sh|bash|shell)\n(.*?)^```/gms);
const commands = [...blocks]
  .flatMap(([, block]) => block.split("\n"))
  .map((line) => line.replace(/(^|\s+)#.*/, ""))
  .filter(Boolean);

/** Takes a command out of the list. Whatever stays there is run as it stands. */
function take(start: string): string {
  const index = commands.findIndex((command) => command.startsWith(start));
  if (index < 0) throw new Error(`The README has no \`${start}\``);
  return commands.splice(index, 1)[0];
}
const [start, runTests, install] = ["npm start", "npm test", "npm install -g"].map(take);

async function runInCheckout(command: string): Promise<string> {
  const { code, stdout, stderr } = await runWithNpmSettings(packageRoot, "sh", ["-c", command]);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

describe.skipIf(!requireProgram("bwrap"))("the README's commands", { timeout: INSTALL_TIMEOUT_MS }, () => {
  test("run the tests, here those of one file", async () => {
    expect(await runInCheckout(`NO_COLOR=1 ${runTests} -- tests/cli/format.test.ts`)).toMatch(/Test Files +1 passed/);
  });

  test("start a server, install the command line, and have the real Claude Code land a story", async () => {
    const folder = temporaryFolder("readme");
    const pinned = install.replace("/claude-code", `$&@${CLAUDE_CODE_VERSION}`);
    await runInCheckout(`npm_config_prefix='${folder}' ${pinned}`);
    writeFiles(folder, { "start.sh": `exec ${start}`, "rest.sh": commands.join("\n") });
    await runOffline(`readme.ts ${folder}`, join(folder, "bin"));
  });
});
