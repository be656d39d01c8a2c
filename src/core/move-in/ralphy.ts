import { checkValue } from "../config/spelling";
import { UserError } from "../errors";
import { ourAgent } from "./agents";
import { readFile } from "./files";
import type { Source, Takeover } from "./takeover";

const STATE = /^(\.ralph\/tasks\/([^/]+))\/(?:state|\.ralph-state)\.json$/;
const PHASES = ["research", "plan", "exec", "review"];
const DOCUMENTS = ["RESEARCH.md", "PLAN.md", "PROGRESS.md", "STEERING.md"];
/** That tool puts them into prompts. Here they become part of the request. */
const ADDITIONS = {
  "INTERACTIVE.md": "What was agreed in conversation",
  "MANUAL_TESTING.md": "How to test it by hand",
};
const USED_KEYS = ["prompt", "phase", "status", "engine", "model", "name"];

function readState(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw new UserError("bad_input", "It is not JSON.");
  }
}

async function takeTask(takeover: Takeover, source: Source, path: string, folder: string, name: string) {
  const file = await readFile(takeover, source, path);
  if (!file) return;
  const state = readState(file.text);
  const { prompt, phase, status, engine = "claude", model } = state;
  if (phase === "done" || status === "completed") return takeover.skip(folder, "The task is done");
  if (typeof phase !== "string" || !PHASES.includes(phase)) {
    return takeover.skip(folder, `It is in none of the phases ${PHASES.join(", ")}. Its tasks.md can be run as a PRD`);
  }
  if (typeof prompt !== "string" || !prompt.trim()) return takeover.skip(folder, "The task has no prompt");

  const textOf = async (file: string) => (await readFile(takeover, source, `${folder}/${file}`))?.text;
  const documents: Record<string, string> = {};
  for (const document of DOCUMENTS) {
    const text = await textOf(document);
    if (text !== undefined) documents[document] = text;
  }
  let request = prompt.trim();
  for (const [addition, title] of Object.entries(ADDITIONS)) {
    const text = (await textOf(addition))?.trim();
    if (text && /^[^#\s]/m.test(text)) request += `\n\n## ${title}\n\n${text}`;
  }
  const agent = ourAgent(String(engine));
  // That tool stores "opus" for a Codex task too, and does not use it there.
  const chosen = checkValue("model", agent === "claude" ? (model ?? null) : null);
  const settings = { agent, ...(chosen.problem === undefined && chosen.layer) };
  takeover.tasks.push({ name, folder, phase, request, settings, documents });
  const rest = Object.keys(state).filter((key) => !USED_KEYS.includes(key));
  if (rest.length > 0) takeover.skip(`${path}, ${rest.join(", ")}`, "The run counts its iterations and cost afresh");
}

/** Ralphy: each task that is not done, at its phase. */
export async function takeRalphy(takeover: Takeover, source: Source): Promise<void> {
  for (const path of source.paths) {
    const [, folder, name] = STATE.exec(path) ?? [];
    if (!folder || !name) continue;
    takeover.tools.add("Ralphy");
    await takeover.attempt(path, () => takeTask(takeover, source, path, folder, name));
  }
}
