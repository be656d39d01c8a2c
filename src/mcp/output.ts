import stripAnsi from "strip-ansi";
import { parseAgentLine } from "@/core/agents";
import type { AgentEvent } from "@/core/agents/events";
import { keepEnd, keepStart, oneLine } from "@/core/text";
import type { JobView } from "@/protocol/views";
import type { Api } from "./tool";

const LINES_READ = 500;
/** It goes into a model's context. */
const MAX_BYTES_OF_A_JOB = 8_000;

function describeEvent(event: AgentEvent): string[] {
  if (event.type === "text" || event.type === "plain") return [event.text];
  if (event.type === "tool_call") return [keepStart(oneLine(`> ${event.name} ${JSON.stringify(event.input)}`), 300)];
  return [];
}

async function readJob(api: Api, { id: jobId, storyKey, iteration, hook, status }: JobView): Promise<string> {
  const { lines } = await api.log.lines.query({ jobId, from: -LINES_READ, count: LINES_READ });
  const said = lines.flatMap(({ stream, text }) =>
    stream === "stdout" ? parseAgentLine(iteration?.agent ?? "", text).flatMap(describeEvent) : [text],
  );
  const what = iteration ? `iteration ${iteration.number} of the run` : (hook ?? "checks");
  return `## ${storyKey ?? "The branch"}, ${what} (${status})\n${keepEnd(stripAnsi(said.join("\n")), MAX_BYTES_OF_A_JOB)}`;
}

export async function readOutput(api: Api, input: { run: string; story?: string }, count: number): Promise<string> {
  const jobs = (await api.run.jobs.query(input)).filter(({ startedAt }) => startedAt !== null).slice(-count);
  return (await Promise.all(jobs.map((job) => readJob(api, job)))).join("\n\n") || "Nothing has run yet.";
}
