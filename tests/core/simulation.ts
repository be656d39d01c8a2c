import { readFileSync } from "node:fs";
import { decide } from "@/core/engine/decide";
import { initialState } from "@/core/engine/initial";
import { wakeAt } from "@/core/engine/limits";
import { nextBuild } from "@/core/engine/merge-queue";
import { CoolDowns, isLimitFailure } from "@/core/quota/cool-downs";
import { DEFAULT_SETTINGS } from "@/core/settings";
import { parseWorkflow } from "@/core/workflow/parse";

export const readWorkflow = (text) => parseWorkflow(text, "test.yaml", { kind: "file", version: null });
export const builtIn = (id) => readWorkflow(readFileSync(`workflows/${id}.yaml`, "utf8"));
const workflow = builtIn("prd");

export function story(key, fields = {}) {
  const blank = { description: "", acceptanceCriteria: [], priority: 1, passes: false, dependsOn: [], notes: "" };
  return {
    key,
    definition: { ...blank, id: key, title: `Story ${key}`, labels: [], checks: [], prdPath: "prd.json", ...fields },
  };
}

/** The engine with a pretend hub and pretend workers, driven one event at a time. */
export class Simulation {
  now = 1_000;
  effects = [];
  hasWorker = true;
  /** Each commit's parent and story. */
  commits = new Map();
  clashes = (_storyKey) => false;
  onState = (_before, _effects) => {};
  /** Runs that share these share their limits. Each profile is its own model, with its own key. */
  coolDowns = new CoolDowns();
  ledger = null;
  billingOf = (_profile) => "api";
  #serial = 0;

  constructor(stories, settings = {}, once = false, own = workflow) {
    const all = { ...DEFAULT_SETTINGS, agent: "command", checks: [], parallel: 3, ...settings };
    this.state = initialState({ id: "run", head: "base", settings: all, workflow: own, once, stories });
  }

  decide(event) {
    const before = this.state;
    const { state, effects } = decide(before, event, {
      now: this.now,
      actorName: "A person",
      lookUp: ({ profile, agent = "command", model }) => {
        const key = profile ?? agent;
        const payer = {
          key,
          label: `the key of ${key}`,
          billing: this.billingOf(profile),
          source: "run",
          workerId: null,
        };
        return { profile, agent, model, payer };
      },
      coolDown: (key) => this.coolDowns.find(key),
      monthlyBudget: this.ledger?.budgetFor(before, this.now) ?? null,
      whyNoWorker: () => (this.hasWorker ? null : "No worker is connected."),
    });
    this.state = state;
    this.ledger?.settle(before, state, this.now);
    this.effects.push(...effects);
    this.onState(before, effects);
  }

  send(event) {
    this.decide(event);
    for (let build = nextBuild(this.state); build; build = nextBuild(this.state)) {
      const storyKey = build.story.key;
      const commit = `commit-${++this.#serial}`;
      this.commits.set(commit, { parent: build.parent, storyKey });
      const clashes = build.story.work?.base !== build.parent && this.clashes(storyKey);
      this.decide(
        clashes ? { type: "clashed", storyKey } : { type: "built", storyKey, commit, changedFiles: ["src/a.js"] },
      );
    }
    return this;
  }

  story(key) {
    return this.state.stories.find((own) => own.key === key);
  }

  jobs(kind) {
    return this.state.jobs.filter((job) => job.kind === kind && !job.cancelled);
  }

  #claimed(kind, storyKey) {
    const job = this.state.jobs.findLast((own) => own.kind === kind && own.storyKey === storyKey);
    if (!job) throw new Error(`${storyKey} has no ${kind} job`);
    if (job.startedAt === null) this.send({ type: "claimed", jobId: job.id, conflicts: [] });
    return job.id;
  }

  begin(storyKey) {
    this.#claimed("iteration", storyKey);
    return this;
  }

  snapshot({ progressed = true, findings = [], digest = `digest-${++this.#serial}`, markers = [] } = {}) {
    const work = { base: this.state.head, commit: `work-${digest}`, digest, findings };
    return { work, progressed, markers, markedPassing: false, learnings: null };
  }

  endIteration(jobId, fields = {}) {
    const clean = {
      end: "exited",
      exitCode: 0,
      promised: true,
      finalMessage: "",
      stderrTail: "",
      failure: null,
      costUsd: null,
    };
    const { route, startedAt } = this.state.jobs.find(({ id }) => id === jobId);
    if (!fields.failure) this.coolDowns.succeed(route.payer.key, startedAt);
    else if (isLimitFailure(fields.failure))
      this.coolDowns.strike(route.payer.key, fields.failure, startedAt, this.now);
    return this.send({ type: "iterationEnded", jobId, ...clean, snapshot: this.snapshot(), ...fields });
  }

  /** Runs a story's iteration to its end: by default a change and a claim of done. */
  iterate(storyKey, fields = {}) {
    return this.endIteration(this.#claimed("iteration", storyKey), fields);
  }

  endChecks(jobId, failing, tail = "") {
    const results = this.state.jobs
      .find(({ id }) => id === jobId)
      .checks.map((name) => {
        const failed = failing.includes(name);
        return {
          name,
          advisory: name.includes("advice"),
          outcome: failed ? "failed" : "passed",
          exitCode: Number(failed),
          tail,
        };
      });
    return this.send({ type: "checksEnded", jobId, results });
  }

  check(storyKey, failing = [], tail = "") {
    return this.endChecks(this.#claimed("checks", storyKey), failing, tail);
  }

  /** Lets time pass until the run's next timer. */
  wait() {
    this.now = Math.max(this.now, wakeAt(this.state));
    return this.send({ type: "tick" });
  }
}

export function verdicts(...met) {
  return `<verdicts>${JSON.stringify(met.map((value, index) => ({ criterion: index + 1, met: value, evidence: "seen" })))}</verdicts>`;
}
