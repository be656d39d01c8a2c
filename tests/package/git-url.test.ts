import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { packageRoot } from "@/node/package";
import { git, makeRepository, temporaryFolder } from "../support";
import { expectInstallationToWork, INSTALL_TIMEOUT_MS, npm, runWithNpmSettings } from "./installation";

let url: string;

// The checkout as it is on disk, committed or not.
beforeAll(() => {
  const repository = makeRepository();
  const paths = git(packageRoot, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const path of paths.filter((each) => each && existsSync(join(packageRoot, each)))) {
    cpSync(join(packageRoot, path), join(repository, path));
  }
  git(repository, "add", "--all");
  git(repository, "commit", "--message=Copy the checkout");
  url = `git+${pathToFileURL(repository)}`;
});

const WAYS = [
  { flag: "--global", binFolder: "bin", buildsItself: false },
  { flag: "--ignore-scripts", binFolder: "node_modules/.bin", buildsItself: true },
];

// Each way installs and builds everything, which takes minutes.
test.each(process.env.RALPH_TEST_INSTALLS === "all" ? WAYS : WAYS.slice(0, 1))(
  "installed from a git URL with $flag, it serves pages and lands a run",
  { timeout: INSTALL_TIMEOUT_MS },
  async ({ flag, binFolder, buildsItself }) => {
    const prefix = temporaryFolder("installed");
    await npm(prefix, "install", flag, "--prefix", prefix, url);
    const bin = join(prefix, binFolder, "ralph-fleet");
    const { stdout, stderr } = await runWithNpmSettings(prefix, bin, ["--help"]);
    expect(stdout, stderr).toMatch(/^Usage: ralph-fleet/);
    expect(stderr.includes("builds itself")).toBe(buildsItself);
    await expectInstallationToWork({ bin });
  },
);
