import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { findProgram } from "./programs.mjs";

/** `names` has the packages that are not named as their program is. */
const MANAGERS = [
  {
    program: "apt-get",
    refresh: "apt-get update",
    install: "apt-get install -y",
    names: {
      bwrap: "bubblewrap",
      ssh: "openssh-client",
      ip: "iproute2",
      mariadbd: "mariadb-server-core",
      "systemd-analyze": "systemd",
      pytest: "python3-pytest python3-venv",
    },
  },
  { program: "dnf", install: "dnf install -y", names: { bwrap: "bubblewrap", "redis-server": "redis" } },
  { program: "zypper", install: "zypper install -y", names: { bwrap: "bubblewrap", "redis-server": "redis" } },
  { program: "pacman", install: "pacman -S --noconfirm", names: { bwrap: "bubblewrap", "redis-server": "valkey" } },
  { program: "apk", install: "apk add", names: { bwrap: "bubblewrap", "redis-server": "redis" } },
  { program: "brew", install: "brew install", names: { chromium: "google-chrome", "redis-server": "redis" } },
];

/** Debian itself: those that derive from it have other packages. */
export function isDebian() {
  return existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
}

function installCommand(manager, programs, isRoot) {
  const packages = programs.map((program) => manager.names[program] ?? program).join(" ");
  const sudo = isRoot || manager.program === "brew" ? "" : "sudo ";
  const steps = [manager.refresh, `${manager.install} ${packages}`].filter(Boolean);
  return steps.map((step) => sudo + step).join(" && ");
}

async function agrees(question) {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on("SIGINT", () => process.exit(130));
  const answer = await terminal.question(`${question} [Y/n] `).catch(() => "no");
  terminal.close();
  return /^(y|yes|)$/i.test(answer.trim());
}

/** Asks on a terminal; without one, only root installs. What stays missing is reported, and set-up goes on. */
export async function installMissingPrograms(programs) {
  const missing = programs.filter((program) => !findProgram(program));
  if (missing.length === 0) return;
  console.error(`Not installed: ${missing.join(", ")}.`);
  const manager = MANAGERS.find(({ program }) => findProgram(program));
  if (!manager) return console.error("Use your system's package manager to add what is missing.");

  const isRoot = process.getuid() === 0;
  const command = installCommand(manager, missing, isRoot);
  if (process.stdin.isTTY ? await agrees(`Run \`${command}\`?`) : isRoot) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    if (spawnSync(command, { shell: true, stdio: ["inherit", 2, 2], env }).status === 0) return;
  }
  console.error(`To install what is missing, run:\n  ${command}`);
}
