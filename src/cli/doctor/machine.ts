import { AGENTS, type AgentDefinition } from "@/core/agents";
import { messageOf } from "@/core/errors";
import type { WorkerDescription } from "@/protocol/worker";
import { git } from "../git/git";
import type { Finding } from "./finding";

export async function examineGit(): Promise<Finding> {
  const fix = "Install git 2.38 or newer.";
  try {
    const version = /\d+\.\d+[.\d]*/.exec(await git("/", ["--version"]))?.[0] ?? "";
    const [major = 0, minor = 0] = version.split(".").map(Number);
    if (major > 2 || (major === 2 && minor >= 38)) return { subject: "git", state: "ok", text: version };
    return { subject: "git", state: "problem", text: `${version} cannot merge without a working tree. ${fix}` };
  } catch (error) {
    return { subject: "git", state: "problem", text: `${messageOf(error)} ${fix}` };
  }
}

/** `hasLogin` tells of this machine, and so is left out for a worker on another. */
export function examineWorker(worker: WorkerDescription, hasLogin?: (agentName: string) => boolean): Finding[] {
  const where = hasLogin ? "" : ` on ${worker.name}`;
  const sandbox: Finding = {
    subject: `sandbox${where}`,
    state: worker.sandboxProblem ? "problem" : "ok",
    text: worker.sandboxProblem ?? "works",
  };
  const known = AGENTS.filter(({ name }) => name !== "command");
  const installed = known.filter((agent) => worker.agents.some(({ name }) => name === agent.name));
  // One is enough, so the others are not missed.
  const agents = (installed.length > 0 ? installed : known.slice(0, 1)).map((agent) => ({
    subject: `${agent.name}${where}`,
    ...examineAgent(agent, worker, hasLogin?.(agent.name) ?? false),
  }));
  const disk: Finding[] = worker.diskProblem
    ? [{ subject: `disk${where}`, state: "problem", text: worker.diskProblem }]
    : [];
  return [sandbox, ...disk, ...agents];
}

function examineAgent(agent: AgentDefinition, worker: WorkerDescription, hasLogin: boolean): Omit<Finding, "subject"> {
  const installed = worker.agents.find(({ name }) => name === agent.name);
  if (!installed) {
    const fix = `Install it so that \`${agent.program}\` is on the worker's PATH, or use --agent-command.`;
    return { state: "warning", text: `${agent.label} is not installed. ${fix}` };
  }
  const found = [installed.path, installed.version].filter(Boolean).join(" ");
  if (agent.credentials.length === 0) return { state: "ok", text: found };
  if (installed.sharesLogin) return { state: "ok", text: `${found}, signed in with that machine's login` };
  const key = agent.credentialVariables.find((name) => process.env[name]);
  if (key) return { state: "ok", text: `${found}; sign a run in with --env ${key}` };
  const fix = hasLogin
    ? `To let runs use this machine's login: ralph-fleet agent share-login ${agent.name}`
    : agent.signInHelp;
  return { state: "warning", text: `${found}, not signed in for runs. ${fix}` };
}
