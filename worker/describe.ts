import { hostname } from "node:os";
import { AGENTS } from "@/core/agents";
import { packageVersion } from "@/node/package";
import { defaultSlots } from "@/node/slots";
import type { WorkerDescription } from "@/protocol/worker";
import { hasLogin, isLoginShared } from "./agents/login";
import type { AgentVersions } from "./agents/versions";
import { findProgram } from "./files";
import { findDiskProblem } from "./limits/disk";
import { findSandboxProblem } from "./sandbox/sandboxes";

/** What this machine offers. `home` is the data folder. */
export async function describeWorker(
  home: string,
  slots = defaultSlots(),
  sandboxProblem = () => findSandboxProblem(process.env.PATH),
  versions?: AgentVersions,
): Promise<WorkerDescription> {
  const agents = AGENTS.flatMap((agent) => {
    const { name, program } = agent;
    const path = findProgram(program, process.env.PATH);
    if (!path) return [];
    const version = name === "command" ? null : (versions?.of(agent, path) ?? null);
    const signedIn = hasLogin(name);
    return [{ name, path, version, signedIn, sharesLogin: signedIn && isLoginShared(home, name) }];
  });
  return {
    name: hostname(),
    version: packageVersion(),
    labels: [process.platform, process.arch],
    slots,
    agents,
    sandboxProblem: await sandboxProblem(),
    diskProblem: findDiskProblem(home, process.env),
  };
}
