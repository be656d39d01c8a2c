import { findAgent } from "@/core/agents";
import type { AdjustableSettings } from "@/core/settings";
import type { RunSummary } from "@/protocol/views";
import type { Server } from "../connection/connect";
import { canAsk, confirm } from "../output/ask";
import { stderr } from "../output/terminal";

/** On a terminal, asks what a halted run needs to know. Gives the settings to resume with, or null to leave it. */
export async function askToGoOn(server: Server, run: RunSummary): Promise<AdjustableSettings | null> {
  if (!canAsk() || run.status !== "needs_attention") return null;
  if (run.reasonCode === "not_signed_in") return (await offerLogin(server, run.agent)) ? {} : null;
  if (run.reasonCode !== "red_base") return null;

  return (await confirm("Go on, and let the stories make these checks pass?")) ? { redBase: "repair" } : null;
}

async function offerLogin({ api, home }: Server, agentName: string): Promise<boolean> {
  const agent = findAgent(agentName);
  if (!home || !agent?.login) return false;
  const { hasLogin, isLoginShared, setLoginShared } = await import("../../../worker/agents/login");
  if (isLoginShared(home, agentName) || !hasLogin(agentName)) return false;
  stderr.line(`${agent.label} is not signed in for this run, but this machine has a login.`);
  if (!(await confirm("Let the runs on this machine use that login from now on?"))) return false;
  setLoginShared(home, agentName, true);
  await api.worker.list.query({ refresh: true });
  return true;
}
