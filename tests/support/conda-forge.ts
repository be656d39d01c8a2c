import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import { requireProgram } from "./programs";

/** The path of a program that is one file. Null, with a message, without micromamba; under CI that is a failure. */
export function installFromCondaForge(name: string, version: string, program = name): string | null {
  const folder = join(envPaths("ralph-fleet-tests", { suffix: "" }).cache, `${name}-${version}`);
  if (!existsSync(folder)) {
    const micromamba = requireProgram("micromamba");
    if (!micromamba) return null;
    mkdirSync(dirname(folder), { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    try {
      const options = ["--yes", "--quiet", "--no-deps", "--channel", "conda-forge", "--prefix", join(draft, name)];
      execFileSync(micromamba, ["create", ...options, `${name}=${version}`], { stdio: "pipe" });
      if (!existsSync(folder)) renameSync(join(draft, name), folder);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return join(folder, "bin", program);
}
