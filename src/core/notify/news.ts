import { subjectPath } from "../page-paths";
import { keepStart, oneLine } from "../text";

export const TOPICS = ["attention", "failed", "completed", "stopped", "budget", "worker"] as const;
export type Topic = (typeof TOPICS)[number];

export const TOPIC_LABELS: Record<Topic, string> = {
  attention: "Needs a person",
  failed: "Failed",
  completed: "Completed",
  stopped: "Stopped",
  budget: "Nears a budget",
  worker: "Has no worker",
};

/** Not in the history: the server works it out from how long a run has waited. */
export const LACKS_WORKER = "run.lacks_worker";

const HEADLINES = new Map<string, [Topic, string]>([
  ["run.completed", ["completed", "completed"]],
  ["run.failed", ["failed", "failed"]],
  ["run.stopped", ["stopped", "stopped"]],
  ["run.needs_attention", ["attention", "needs you"]],
  ["story.held", ["attention", "needs you"]],
  ["budget.warning", ["budget", "nears a budget"]],
  [LACKS_WORKER, ["worker", "has no worker"]],
]);
export const NEWS_ACTIONS = [...HEADLINES.keys()];

/** With every character escaped, both still fit into Discord's 2,000 characters, the tightest of the limits. */
const MAX_NAME_BYTES = 150;
const MAX_BODY_BYTES = 600;

export interface NewsRun {
  id: string;
  name: string;
  projectId: string;
  projectName: string;
  isHidden: boolean;
  status: string;
  reasonCode: string | null;
}

export interface Happening {
  action: string;
  summary: string;
  storyKey: string | null;
}

/** What is worth telling, for every channel alike. Title and body are one line each, and may hold an agent's words. */
export function newsOf(run: NewsRun, { action, summary, storyKey }: Happening) {
  const known = HEADLINES.get(action);
  // Whoever started a hidden run is watching.
  if (!known || run.isHidden) return null;
  // Each held story has had a message of its own.
  const isOldNews = run.status !== "needs_attention" || run.reasonCode === "stories_held";
  if (action === "run.needs_attention" && isOldNews) return null;
  const [topic, headline] = known;
  return {
    topic,
    title: `${keepStart(oneLine(run.name), MAX_NAME_BYTES)} ${headline}`,
    body: keepStart(oneLine(`${run.projectName}: ${summary}`), MAX_BODY_BYTES),
    path: subjectPath(run.id, storyKey),
  };
}
