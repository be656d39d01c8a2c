import { readFileSync } from "node:fs";
import { findProgram, ifPresent, realPath } from "../files";
import { tryBubblewrap } from "./bubblewrap";

const PACKAGES = { bwrap: "bubblewrap", socat: "socat" };

type ReadSetting = (name: string) => string | null;

const readKernelSetting: ReadSetting = (name) =>
  ifPresent(() => readFileSync(`/proc/sys/${name.replaceAll(".", "/")}`, "utf8").trim());

/** What lets `program` make user namespaces on a machine with these kernel settings. */
export function namespaceFix(program: string, read: ReadSetting): string {
  const set = (setting: string) =>
    `Allow them with \`echo ${setting} | sudo tee /etc/sysctl.d/60-ralph-fleet.conf && sudo sysctl --system\`.`;
  if (read("user.max_user_namespaces") === "0") return set("user.max_user_namespaces=15000");
  if (read("kernel.unprivileged_userns_clone") === "0") return set("kernel.unprivileged_userns_clone=1");
  const inContainer =
    "A Docker container needs " +
    "`--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.";
  if (read("kernel.apparmor_restrict_unprivileged_userns") !== "1") {
    return `No sysctl forbids them here, so a container or a security module does. ${inContainer}`;
  }
  const profile = `abi <abi/4.0>, profile ralph-fleet-bwrap ${program} flags=(unconfined) { userns, }`;
  const file = "/etc/apparmor.d/ralph-fleet-bwrap";
  return (
    `AppArmor restricts them. Allow them for bubblewrap alone with \`echo '${profile}' | sudo tee ${file} && ` +
    `sudo apparmor_parser -r ${file}\`, or for all programs with ` +
    `\`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\`. ${inContainer}`
  );
}

/** What this machine lacks to start a sandbox, with the fix; null if nothing. */
export async function findUnmetRequirement(searchPath: string | undefined): Promise<string | null> {
  if (process.platform === "darwin") return null;
  if (process.platform !== "linux") return "The sandbox needs Linux or macOS. On Windows, run the worker in WSL 2.";
  const missing = Object.entries(PACKAGES).flatMap(([program, name]) => (findProgram(program, searchPath) ? [] : name));
  const program = findProgram("bwrap", searchPath);
  if (!program || missing.length > 0) {
    const command = `sudo apt-get install ${missing.join(" ")}`;
    return `The sandbox needs ${missing.join(" and ")}. Install what is missing, for example with \`${command}\`.`;
  }
  const cause = await tryBubblewrap(program);
  if (cause === null) return null;
  const fix = namespaceFix(realPath(program) ?? program, readKernelSetting);
  return `bubblewrap cannot start a sandbox (${cause}). It needs user namespaces. ${fix}`;
}
