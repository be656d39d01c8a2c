import { UserError } from "@/core/errors";
import { oneLine, unixLines } from "@/core/text";
import type { Api } from "../../connection/api";
import { connect } from "../../connection/connect";
import { editText } from "../../editor";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { stdout } from "../../output/terminal";
import type { ProjectFlags } from "../../program/prd-commands";
import { findOrAddProject } from "../../project/find-or-add";
import { type Learning, originOf, readLearnings } from "./learnings";

const ADVICE = 'Change the text below a "@@" line, or empty it to delete that learning. Each "@@ new" adds one.';
const MARK = /^@@ (\S+).*$/m;

const tidy = (text: string) => unixLines(text).trim();

function toText(learnings: Learning[]): string {
  // A space keeps a learning's own "@@" lines, as in a diff, from being taken for marks.
  const entries = learnings.map(
    (each) => `@@ ${each.id} ${oneLine(originOf(each))}\n${tidy(each.text).replace(/^ *@@/gm, " $&")}\n`,
  );
  return [`${ADVICE}\n`, ...entries, "@@ new\n"].join("\n");
}

function fromText(text: string): { id: string; text: string }[] {
  const [top = "", ...parts] = tidy(text).split(MARK);
  const entries = [{ id: "new", text: top.replace(ADVICE, "") }];
  for (let index = 0; index < parts.length; index += 2)
    entries.push({ id: parts[index] ?? "", text: parts[index + 1] ?? "" });
  return entries
    .map(({ id, text }) => ({ id, text: text.replace(/^ ( *@@)/gm, "$1").trim() }))
    .filter(({ text }) => text);
}

async function save(api: Api, projectId: string, opened: Learning[], edited: string): Promise<void> {
  const entries = fromText(edited);
  const before = new Map(opened.map(({ id, text }) => [id, tidy(text)]));
  const kept = new Map(entries.filter(({ id }) => id !== "new").map(({ id, text }) => [id, text]));
  const added = entries.filter(({ id }) => id === "new");
  const unknown = [...kept.keys()].find((id) => !before.has(id));
  if (unknown) throw badInput(`"@@ ${unknown}" is no learning. Write "@@ new" to add one.`);
  if (kept.size + added.length < entries.length)
    throw badInput('A "@@" line is there twice. Write "@@ new" to add a learning.');
  const changed = opened.filter(({ id }) => kept.get(id) !== before.get(id));
  const now = new Map((await readLearnings(api, projectId)).map(({ id, text }) => [id, text]));
  if (changed.some(({ id, text }) => now.get(id) !== text)) {
    throw new UserError("conflict", "Someone else has changed the same learning meanwhile, so nothing was saved.");
  }
  for (const { text } of added) await api.learning.add.mutate({ projectId, text });
  for (const { id } of changed) {
    const text = kept.get(id);
    await (text ? api.learning.edit.mutate({ id, text }) : api.learning.remove.mutate({ id }));
  }
  const deleted = changed.filter(({ id }) => !kept.has(id)).length;
  stdout.line(`Learnings: ${added.length} added, ${changed.length - deleted} changed, ${deleted} deleted.`);
}

export default async function edit(flags: ProjectFlags) {
  const server = await connect();
  const { api } = server;
  const projectId = await findOrAddProject(server, flags);
  const opened = await readLearnings(api, projectId);
  // A background server may have left by the time the editor closes.
  const isChanged = await editText("learnings.txt", toText(opened), async (text) =>
    save((await connect()).api, projectId, opened, text),
  );
  if (!isChanged) stdout.line("Nothing was changed.");
  return EXIT.ok;
}
