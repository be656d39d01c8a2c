import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";

export const CLAUDE_CODE_VERSION = "2.1.358";

/** The folder with the real `claude`. The package for this platform holds the program itself. */
export function installClaudeCode(): string | null {
  const name = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;
  const modules = installPackage("claude-code", name, CLAUDE_CODE_VERSION);
  return modules && join(modules, name);
}

/**
 * A node_modules with this package from npm, for which no install script has run.
 * Null, with a message, if it cannot be installed; under CI that is a failure.
 */
export function installPackage(label: string, name: string, version: string): string | null {
  const folder = join(envPaths("ralph-fleet-tests", { suffix: "" }).cache, `${label}-${version}`);
  if (!existsSync(folder)) {
    mkdirSync(dirname(folder), { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    try {
      const options = ["--prefix", draft, "--ignore-scripts", "--no-audit", "--no-fund"];
      execFileSync("npm", ["install", ...options, `${name}@${version}`], { cwd: draft, stdio: "pipe" });
      renameSync(draft, folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (process.env.CI) throw error;
      console.warn(`Skipping the tests that need ${label}, which could not be installed: ${error}`);
      return null;
    }
  }
  return join(folder, "node_modules");
}
