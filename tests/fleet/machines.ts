import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { binPath } from "@/node/package";
import { startProgram, temporaryFolder, waitFor } from "../support";

const NAMESPACES = ["--user", "--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"];
/** The shell stays, as process 1, to collect orphans. */
const WORLD = [...NAMESPACES, "sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh"];

/** Starts a script as the root of a world of its own: its networks, mounts and processes are all that it can touch. */
export function startInOwnWorld(script: URL, args: string[] = [], env = {}) {
  const node = [process.execPath, "--import", "tsx", fileURLToPath(script), ...args];
  return startProgram("unshare", [...WORLD, ...node], { env: { RALPH_TEST_ROOT: temporaryFolder("world"), ...env } });
}

const run = (...[program, ...args]: string[]) => void execFileSync(program, args, { stdio: "pipe" });

/** Only within such a world. */
export function mountDisk(name: string, megabytes: number): string {
  const folder = temporaryFolder(name);
  run("mount", "-t", "tmpfs", "-o", `size=${megabytes}m,mode=700`, "tmpfs", folder);
  return folder;
}

/** A network namespace whose one cable leads to this one. `hidden` are folders that it cannot see. */
export async function addMachine(number: number, hidden: string[]) {
  const script = 'for folder; do mount -t tmpfs tmpfs "$folder"; done; echo ready; exec sleep infinity';
  const holder = startProgram("unshare", ["--net", "--mount", "sh", "-ec", script, "sh", ...hidden]);
  await waitFor(() => holder.seen.stdout);
  const enter = ["--target", String(holder.child.pid), "--net", "--mount"];
  const [cable, serverAddress] = [`cable${number}`, `10.77.${number}.1`];
  run("ip", "link", "add", "name", cable, "type", "veth", "peer", "name", "eth0", "netns", enter[1]);
  run("ip", "address", "add", `${serverAddress}/24`, "dev", cable);
  run("ip", "link", "set", cable, "up");
  run(
    "nsenter",
    ...enter,
    "sh",
    "-ec",
    `ip address add 10.77.${number}.2/24 dev eth0; ip link set eth0 up; ip link set lo up`,
  );
  return {
    serverAddress,
    start: (command: string[], env = {}) => startProgram("nsenter", [...enter, ...command], { env }),
    startWorker(port: number, token: string, home: string, slots: number, env = {}) {
      const flags = ["--url", `http://${serverAddress}:${port}`, "--slots", String(slots), "--name", `box${number}`];
      const variables = { RALPH_FLEET_HOME: home, RALPH_FLEET_WORKER_TOKEN: token, ...env };
      return this.start([process.execPath, binPath, "worker", ...flags], variables);
    },
    unplug: () => run("ip", "link", "set", cable, "down"),
    plugIn: () => run("ip", "link", "set", cable, "up"),
    remove: () => holder.child.kill() && holder.finished,
  };
}
