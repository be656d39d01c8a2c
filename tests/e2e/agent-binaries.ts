import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";

const CLAUDE_CODE_VERSION = "2.1.358";

/**
 * The folder with the real `claude`, from npm. The package for this platform holds the program itself, so no install
 * script runs. Null, with a message, if it cannot be installed; under CI that is a failure.
 */
export function installClaudeCode(): string | null {
  const name = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;
  const folder = join(envPaths("ralph-fleet-tests", { suffix: "" }).cache, `claude-code-${CLAUDE_CODE_VERSION}`);
  if (!existsSync(folder)) {
    mkdirSync(dirname(folder), { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    try {
      const options = ["--prefix", draft, "--ignore-scripts", "--no-audit", "--no-fund"];
      execFileSync("npm", ["install", ...options, `${name}@${CLAUDE_CODE_VERSION}`], { cwd: draft, stdio: "pipe" });
      renameSync(draft, folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (process.env.CI) throw error;
      console.warn(`Skipping the tests that need Claude Code, which could not be installed: ${error}`);
      return null;
    }
  }
  return join(folder, "node_modules", name);
}
