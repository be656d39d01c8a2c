import { randomBytes } from "node:crypto";
import { messageOf, UserError } from "@/core/errors";
import type { Prd } from "@/core/prd/types";
import { paragraphs } from "@/core/prd/values";
import { type NewBead, toBeadLines, toBeads } from "@/core/tracker/to-beads";
import type { BeadsProgram } from "./program";
import { BeadsFile } from "./store";

type Plan = ReturnType<typeof toBeads>;

async function create(program: BeadsProgram, bead: NewBead, parent?: string): Promise<string> {
  const hasCriteria = program.name === "bd";
  const criteria = !hasCriteria && bead.criteria ? `Acceptance criteria:\n${bead.criteria}` : "";
  const options = {
    type: bead.type,
    priority: String(bead.priority),
    description: paragraphs([bead.description, criteria]),
    acceptance: hasCriteria && bead.criteria,
    labels: bead.labels.join(","),
    parent,
  };
  const flags = Object.entries(options).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
  const [made] = await program.read(["create", ...flags, `--title=${bead.title}`]);
  if (!made) throw new UserError("bad_input", `${program.name} create printed no bead.`);
  return made.id;
}

async function addThrough(program: BeadsProgram, { epic, tasks }: Plan): Promise<string> {
  const epicId = await create(program, epic);
  try {
    const ids = new Map<string, string>();
    for (const task of tasks) ids.set(task.key, await create(program, task, epicId));
    const idOf = (key: string) => ids.get(key) ?? key;
    for (const { key, blockedBy, isClosed } of tasks) {
      for (const blocker of blockedBy) await program.run(["dep", "add", idOf(key), idOf(blocker)]);
      if (isClosed) await program.change(idOf(key), { type: "close", reason: "Done in the PRD" });
    }
  } catch (error) {
    throw new UserError("bad_input", `The epic ${epicId} is not complete. ${messageOf(error)}`);
  }
  return epicId;
}

/** Makes an epic of a PRD, and gives its id. */
export async function addPrd(store: BeadsProgram | BeadsFile, prd: Prd, labels: string[]): Promise<string> {
  const plan = toBeads(prd, labels);
  const beads = await store.list();
  const same = beads.find(
    ({ issue_type, title, status }) =>
      issue_type === "epic" && title === plan.epic.title && !/closed|tombstone/.test(status),
  );
  if (same)
    throw new UserError(
      "conflict",
      `The epic ${same.id} is called "${same.title}" already. Close it, or rename the PRD.`,
    );
  if (!(store instanceof BeadsFile)) return addThrough(store, plan);
  const prefix = /^(.+)-[^-]+$/.exec(beads[0]?.id ?? "")?.[1] ?? "bd";
  const epicId = `${prefix}-${randomBytes(4).toString("hex")}`;
  store.rewrite(
    (text) => (text.trim() && !text.endsWith("\n") ? `${text}\n` : text) + toBeadLines(plan, epicId, new Date()),
  );
  return epicId;
}
