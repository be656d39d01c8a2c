import { writeFileSync } from "node:fs";
import type { AgentDefinition } from "@/core/agents";
import { billingOf } from "@/core/agents/credentials";
import type { AgentEvent, AgentFailure } from "@/core/agents/events";
import { parseFields } from "@/core/agents/json";
import type { IterationJob } from "@/protocol/job";
import { type JobResult, MAX_FINAL_MESSAGE_CHARS } from "@/protocol/job-result";
import { fixedEnvironment, type JobContext } from "../jobs/context";
import { runWithServices } from "../jobs/services";
import { ModelTraffic } from "../network/model-traffic";
import { lastChars } from "../output/tail";
import type { Workspace } from "../workspace/workspace";
import { Account } from "./account";
import { commandLine } from "./command-line";
import { type End, watchDeadlines } from "./deadlines";
import { findFailure } from "./failure";
import { credentialsIn, type Launch } from "./launch";
import { observe } from "./observer";

type IterationResult = Extract<JobResult, { kind: "iteration" }>;

const MAX_FAILURE_CHARS = 4_000;
const MAX_REPORT_BYTES = 1024 * 1024;

const END_NOTES: Record<Exclude<End, "exited">, string> = {
  lingered: "The agent gave its result but did not exit, and was ended.",
  halted: "The agent was ended.",
  timeout: "The agent reached the time limit for an iteration, and was ended.",
  idle: "The agent was silent for too long, and was ended.",
  cancelled: "The agent was stopped.",
};

/** The prompt has two names, since scripts that were written for other tools know it by either. */
function pathVariables({ inside }: Workspace, promptPath: string): Record<string, string> {
  return {
    RALPH_PROJECT_DIR: inside.tree,
    RALPH_RUN_DIR: inside.input,
    RALPH_PROMPT_PATH: promptPath,
    RALPH_PROMPT_FILE: promptPath,
  };
}

export async function runAgent(context: JobContext<IterationJob>, launch: Launch): Promise<IterationResult> {
  const { job, workspace, log } = context;
  const { agent, borrow } = launch;
  const variables = borrow ? { ...launch.variables, ...(await borrow()) } : launch.variables;
  log.secrets.push(...credentialsIn(agent, variables));
  writeFileSync(workspace.path("input/prompt.md"), job.prompt);
  const promptPath = `${workspace.inside.input}/prompt.md`;

  const ending = new AbortController();
  const halted: { failure: AgentFailure | null } = { failure: null };
  const halt = (failure: AgentFailure) => {
    halted.failure ??= failure;
    ending.abort("halted");
  };
  const observer = observe(agent, job.prompt);
  const traffic: ModelTraffic = new ModelTraffic({
    objection: () => account.overBudget(),
    onHalt: halt,
    onLife: () => deadlines.onLife(),
    onUsage() {
      account.learnPrices();
      launch.onSpending(account.spending());
    },
  });
  const inUse = Object.keys(variables).filter((name) => variables[name]);
  const billing = billingOf(agent, inUse, job.agent.model);
  const account = new Account(job.agent, billing, observer, traffic, (model) =>
    context.server.findPrices?.(job.lease, model),
  );

  const box = job.readOnly ? workspace.openReadingBox(launch.shown) : workspace.takeBox(launch.shown);
  const limit = context.limits.watch(box);
  // Ahead of the log's writers, which have to know the gateway's tokens.
  const environment = context.network.connect(
    box,
    "agent",
    { ...fixedEnvironment(workspace), ...variables, ...job.context, ...pathVariables(workspace, promptPath) },
    { agent, traffic, borrow },
  );
  const stdout = log.open("stdout", { tailChars: MAX_FINAL_MESSAGE_CHARS, wholeLines: !!agent.parseLine });
  const stderr = log.open("stderr");
  const { budgetUsd } = account;
  const line = commandLine(launch, { job, budgetUsd, environment, home: workspace.inside.home, promptPath });

  const mayBeInTool = () => agent.reportsToolsLate && observer.phase() === "working" && traffic.isBetweenReplies();
  const phase = () => (mayBeInTool() ? "in_tool" : observer.phase());
  const deadlines = watchDeadlines(context, phase, (reason) => ending.abort(reason));
  // Its output may take longer to reach the server, and no limit applies to that.
  const ended = box.exited.then((): End => (ending.signal.aborted ? ending.signal.reason : "exited"));
  const code = await runWithServices(context, box, {
    ...line,
    prologue: `${workspace.launcher.sandbox.prologue}\n${line.prologue}`,
    folder: workspace.inside.tree,
    stdout(piece) {
      deadlines.onOutput();
      const room = stdout.write(piece);
      const { reported } = observer;
      observer.push(piece);
      if (observer.reported === reported) return room;
      launch.onSpending(account.spending());
      // The gateway waits for the next request, so that what is paid for is not lost. Without it, this is the moment.
      const over = traffic.usage() === null && observer.phase() !== "finished" && account.overBudget();
      if (over) halt(over);
      return room;
    },
    stderr(piece) {
      deadlines.onLife();
      return stderr.write(piece);
    },
    stop: ending.signal,
  }).finally(() => {
    deadlines.clear();
    traffic.close();
  });

  const end = await ended;
  const exitCode = end === "exited" ? code : null;
  const stdoutTail = stdout.end();
  const stderrTail = stderr.end();
  const {
    finalMessage,
    promised,
    failure: own,
  } = observer.end(agent.report ? await readReport(agent.report, workspace) : []);
  const signs = { own, refusal: traffic.refusal, exitCode, wasIdle: end === "idle" };
  const failure = end === "halted" ? halted.failure : findFailure(agent, signs);
  if (end !== "exited") log.note(end === "halted" ? `${END_NOTES[end]} ${failure?.message}` : END_NOTES[end]);
  if (limit.reason) log.note(limit.reason);
  const spending = account.spending();
  if (spending.usage || spending.isPartial) launch.onSpending(spending);
  return {
    kind: "iteration",
    end,
    exitCode,
    finalMessage: finalMessage === null ? stdoutTail : lastChars(log.redact(finalMessage), MAX_FINAL_MESSAGE_CHARS),
    promised,
    failure: failure && { ...failure, message: lastChars(log.redact(failure.message), MAX_FAILURE_CHARS) },
    stderrTail,
    limit: limit.reason,
    ...spending,
  };
}

/** In the workspace's own sandbox, since the agent could have put anything there. */
async function readReport(report: NonNullable<AgentDefinition["report"]>, workspace: Workspace): Promise<AgentEvent[]> {
  const script = `cd "$WORK/home"; [ -f ${report.file} ]; head -c ${MAX_REPORT_BYTES} ${report.file}`;
  return report.read(parseFields(await workspace.shell.text(script).catch(() => "")) ?? {});
}
