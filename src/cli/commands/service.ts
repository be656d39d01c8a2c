import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { writePrivateFile } from "@/node/files";
import { dataFolder, prepareDataFolder } from "@/node/home";
import { binPath } from "@/node/package";
import { lastingEnvironment } from "../connection/background";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { stdout } from "../output/terminal";
import { launchd, type Role, type ServiceManager, systemd } from "../service/units";
import { readWorkerFlags, type WorkerFlags } from "./worker/flags";

function serviceManager(): ServiceManager {
  if (process.platform === "darwin") return launchd(homedir());
  if (process.platform === "linux") return systemd(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"));
  throw badInput("A service needs Linux or macOS. On Windows, use WSL 2.");
}

function flagsOf(values: Record<string, string | number | string[] | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value = []]) => [value].flat().map((one) => `--${name}=${one}`));
}

function install(role: Role, args: string[], secrets: Record<string, string> = {}) {
  const manager = serviceManager();
  const home = dataFolder();
  // What belongs to this login is gone by the time that the service starts.
  const inherited = lastingEnvironment().filter(
    ([name]) => !/^(SSH_AUTH_SOCK|TMPDIR|XDG_(RUNTIME|SESSION)_)/.test(name),
  );
  const environment = { ...Object.fromEntries(inherited), RALPH_FLEET_HOME: home, ...secrets };
  const path = manager.path(role);
  prepareDataFolder(home);
  mkdirSync(dirname(path), { recursive: true });
  const command = [process.execPath, binPath, ...args];
  writePrivateFile(path, manager.render({ role, command, environment, dataFolder: home }));
  const indented = (commands: string[]) => commands.map((line) => [`  ${line}`]);
  stdout.lines([
    [`Wrote ${path}`],
    ["To start it, now and whenever the machine starts:"],
    ...indented(manager.start(role)),
    ["To stop it for good, delete that file after:"],
    ...indented(manager.stop(role)),
  ]);
  return EXIT.ok;
}

export async function installServer({ port, host, slots }: { port?: number; host?: string; slots?: number }) {
  return install("server", ["serve", ...flagsOf({ port, host, slots })]);
}

export async function installWorker(flags: WorkerFlags) {
  const { token, labels, ...rest } = readWorkerFlags(flags);
  return install("worker", ["worker", ...flagsOf({ ...rest, label: labels })], { RALPH_FLEET_WORKER_TOKEN: token });
}
