import { dataFolder } from "@/node/home";
import { hasLogin } from "../../../worker/agents/login";
import { describeWorker } from "../../../worker/describe";
import { examineGit, examineWorker } from "../doctor/machine";
import { examineServer } from "../doctor/server";
import { EXIT } from "../exit";
import { table } from "../output/table";
import { type Part, stdout } from "../output/terminal";

const STYLES = { ok: "green", warning: "yellow", problem: "red" } as const;

export default async function doctor({ json }: { json?: boolean }) {
  const [git, server] = await Promise.all([examineGit(), examineServer()]);
  // With no worker to ask, this machine is the one that would become it.
  const workers =
    server.workers.length > 0 ? server.workers : [{ ...(await describeWorker(dataFolder())), isHere: true }];
  const findings = [
    git,
    ...server.findings,
    ...workers.flatMap((worker) => examineWorker(worker, worker.isHere ? hasLogin : undefined)),
  ];
  const ok = findings.every(({ state }) => state !== "problem");
  if (json) stdout.json({ ok, findings });
  else stdout.lines(table(findings.map(({ state, subject, text }): Part[] => [[STYLES[state], state], subject, text])));
  return ok ? EXIT.ok : EXIT.notCompleted;
}
