import { formatRoom } from "@/core/fleet/format";
import type { Api } from "../../connection/api";
import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { table } from "../../output/table";
import { type Part, stdout } from "../../output/terminal";

type Worker = Awaited<ReturnType<Api["worker"]["list"]["query"]>>[number];

const HEADINGS = ["ID", "NAME", "STATE", "LATENCY", "SLOTS", "SANDBOX", "FREE DISK", "FREE MEMORY", "AGENTS", "LABELS"];

function rowOf({ id, state, description, latencyMs, busySlots, vitals }: Worker): Part[] {
  return [
    id,
    description.name,
    state,
    latencyMs === null ? "-" : `${Math.ceil(latencyMs)} ms`,
    `${busySlots}/${description.slots}`,
    description.sandboxProblem ? ["red", "broken"] : "works",
    vitals ? formatRoom(vitals.disk) : "-",
    vitals ? formatRoom(vitals.memory) : "-",
    description.agents.map(({ name }) => name).join(","),
    description.labels.join(","),
  ];
}

function detailsOf({ description: { sandboxProblem, diskProblem }, jobs }: Worker): Part[][] {
  return [
    ...[sandboxProblem, diskProblem].flatMap((problem): Part[][] => (problem ? [["  ", ["red", problem]]] : [])),
    ...jobs.map(({ runName, storyKey, kind }): Part[] => [["dim", `  ${runName} ${storyKey ?? "base"}: ${kind}`]]),
  ];
}

export default async function listWorkers({ json }: { json?: boolean }) {
  const workers = await (await connect()).api.worker.list.query({});
  const [headings = [], ...rows] = table([HEADINGS.map((heading): Part => ["dim", heading]), ...workers.map(rowOf)]);
  if (json) stdout.json({ workers });
  else if (workers.length === 0)
    stdout.line("No worker has connected. Add one with `ralph-fleet worker token create`.");
  else stdout.lines([headings, ...workers.flatMap((worker, index) => [rows[index] ?? [], ...detailsOf(worker)])]);
  return EXIT.ok;
}
