import { join } from "node:path";
import { installClaudeCode, installPackage } from "../../e2e/agent-binaries";

const PLATFORM = `${process.platform}-${process.arch}`;

function install(label, name, version, folder = ".bin") {
  const modules = installPackage(label, name, version);
  return modules && join(modules, folder);
}

/** Each installs one agent from its makers' package, and gives the folder with the program. */
export const PROGRAMS = {
  claude: installClaudeCode,
  codex: () => install("codex", "@openai/codex", "0.177.4"),
  opencode: () => install("opencode", `opencode-${PLATFORM}`, "1.19.5", `opencode-${PLATFORM}/bin`),
  gemini: () => install("gemini", "@google/gemini-cli", "0.72.0"),
  copilot: () => install("copilot", "@github/copilot", "1.0.102"),
  droid: () => install("droid", `@factory/cli-${PLATFORM}`, "0.225.2", `@factory/cli-${PLATFORM}/bin`),
  // The last one that runs on Node 20.
  pi: () => install("pi", "@earendil-works/pi-coding-agent", "0.74.2"),
};
