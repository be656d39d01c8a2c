import { DAY_MS } from "@/core/time";
import { anyOf, each, type Inputs, type Scene, unique } from "./scene";

const ZONES = ["UTC", "Europe/Berlin", "America/Los_Angeles", "Asia/Kolkata"];

const wordOf = ({ runName }: Scene) => anyOf(runName.split("-").slice(0, 2));
const settingsFile = "maxIterations: 20\n";
export const OTHER_TOOL = {
  paths: [".ralph-tui/config.toml"],
  files: [{ path: ".ralph-tui/config.toml", text: "maxIterations = 7\n" }],
};

async function firstDiff({ api, run, head }: Scene) {
  const { before, after } = (await api.diff.files.query({ run, to: head })).files[0] ?? {};
  return { run, before, after };
}

const insights = [7, 30, 365].map((days) => [
  `insights.summary, ${days} days`,
  () => ({ days, by: anyOf(["project", "person", "agent", "model"]), timeZone: anyOf(ZONES) }),
]);

const AUDIT_FILTERS: Inputs = {
  "a project": ({ projectId }) => ({ projectId }),
  "a run": ({ runName }) => ({ run: runName }),
  "a topic": () => ({ action: anyOf(["run", "story", "account", "prd", "token", "worker", "budget"]) }),
  "an action in a project": ({ projectId }) => ({
    projectId,
    action: anyOf(["story.landed", "run.failed", "run.paused"]),
  }),
  "a kind of actor": () => ({ actor: anyOf(["user", "owner", "worker", "system", "stranger"]) }),
  "a person": () => ({ actor: `Person ${1 + Math.floor(Math.random() * 100)}` }),
  "a day": ({ at }) => ({ since: new Date(Date.parse(at) - DAY_MS).toISOString(), until: at }),
  "a deep page": ({ entryId }) => ({ cursor: entryId }),
  "search for a common word": () => ({ search: anyOf(["landed", "story", "started", "signed in", "US-2"]) }),
  "search for a topic": ({ runName }) => ({ search: runName.split("-").slice(0, 2).join(" ") }),
  "search for a project": ({ projectName }) => ({ search: projectName }),
  "search with few hits": ({ run }) => ({ search: run }),
  "search with no hit": () => ({ search: unique() }),
  "search in a project on a deep page": (scene) => ({
    search: wordOf(scene),
    projectId: scene.projectId,
    cursor: scene.entryId,
  }),
};

export const QUERIES: Inputs = {
  ...each(
    `account.me account.security audit.list audit.topics credential.list delivery.listOwn home.overview insights.projects money.prices
    notify.list notify.server people.list profile.list project.list retention.get run.list sso.list system.status
    template.variables token.list worker.list workerToken.list`,
    () => undefined,
  ),
  ...each(
    `delivery.list forge.get learning.list member.list money.budget moveIn.isOpen moveIn.offer prd.list profile.current
    project.get project.files project.test settings.layers template.get tracker.list tracker.startLabel trigger.list
    variable.list workflow.list writing.list writing.prepare`,
    ({ projectId }) => ({ projectId }),
  ),
  ...each(
    `evidence.base forge.pullRequest home.waiting money.forecast network.blocked run.activity run.get run.jobs steering.list
    workflow.ofRun workflow.events workflow.documents`,
    ({ run }) => ({ run }),
  ),
  ...each("conversation.messages evidence.story story.work", ({ run }) => ({ run, story: "US-2" })),
  ...each("evidence.job evidence.prompt", ({ jobId }) => ({ jobId })),
  ...each("log.chunks transcript.subagents", ({ jobId }) => ({ jobId, fromLine: 0 })),
  ...each("prd.get prd.versions", ({ prdId }) => ({ prdId })),
  ...Object.fromEntries(insights),
  ...Object.fromEntries(Object.entries(AUDIT_FILTERS).map(([name, input]) => [`audit.list, ${name}`, input])),
  "conversation.runPaths": ({ run }) => ({ run, typed: "src/i" }),
  "conversation.projectPaths": ({ projectId, head }) => ({ projectId, commit: head, typed: "src/i" }),
  "diff.files": ({ run, head }) => ({ run, to: head }),
  "diff.file": firstDiff,
  "home.recent": () => ({ since: Date.now() - DAY_MS }),
  "home.recent, after two weeks away": () => ({ since: Date.now() - 14 * DAY_MS }),
  "insights.summary, one project": ({ projectId }) => ({ days: 30, by: "project", focus: projectId }),
  "learning.list, a deep page": ({ projectId, learningId }) => ({ projectId, cursor: learningId }),
  "log.lines": ({ jobId }) => ({ jobId, from: 0, count: 200 }),
  "moveIn.preview": ({ projectId }) => ({ projectId, checkout: OTHER_TOOL }),
  "moveIn.previewOwn": () => ({ folders: { paths: [], files: [] } }),
  "prd.export": ({ prdId }) => ({ prdId, to: "markdown" }),
  "prd.version": ({ prdId }) => ({ prdId, version: 1 }),
  "project.missingContent": ({ projectId, head }) => ({ projectId, commit: head }),
  "project.newLfsObjects": ({ projectId, head }) => ({ projectId, commit: head, since: head }),
  "push.status": () => ({ endpoint: null }),
  "run.activity, a project": ({ projectId }) => ({ projectId }),
  "run.activity, all projects": () => ({}),
  "run.get, by name": ({ runName }) => ({ run: runName }),
  "run.list, a project": ({ projectId }) => ({ projectId }),
  "run.list, a status": () => ({ statuses: [anyOf(["completed", "failed", "stopped", "paused", "running"])] }),
  "run.list, an agent": () => ({ agent: anyOf(["claude", "codex", "opencode", "droid"]) }),
  "run.list, a workflow": () => ({ workflow: anyOf(["prd", "bare", "pdd"]) }),
  "run.list, a deep page": ({ run }) => ({ cursor: run }),
  "run.list, search for a word": (scene) => ({ search: wordOf(scene) }),
  "run.list, search with one hit": ({ runName }) => ({ search: runName }),
  "run.list, search with no hit": () => ({ search: unique() }),
  "settings.compareFile": ({ projectId }) => ({ projectId, text: settingsFile }),
  "transcript.search": ({ jobId }) => ({ jobId, query: "Line 3" }),
  "workflow.get": ({ projectId }) => ({ projectId, name: "pdd" }),
  "workflow.document": ({ draw }) => ({ run: draw("workflow").run, path: "NOTES.md" }),
  "writing.draft": ({ draw }) => ({ run: draw("chat").run }),
};
