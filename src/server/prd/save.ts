import { UserError } from "@/core/errors";
import { byId, compareStories, FIELD_NAMES, type StoryDifference } from "@/core/prd/compare";
import type { EditedPrd } from "@/core/prd/edit/apply";
import { listSome } from "@/core/text";
import { sha256 } from "@/node/hash";
import { recordAudit } from "../audit/record";
import type { Transaction } from "../database/client";
import { toJson } from "../engine/rows";
import { KeyedLock } from "../keyed-lock";
import type { Context } from "../operation";
import { type Document, findPrd, identityOf, readDocument } from "./document";
import { bringRunUpToDate, findFollowers } from "./follow";

const MAX_AUDITED_STORIES = 50;
const lock = new KeyedLock();

export interface Revision extends EditedPrd {
  action: "prd.edited" | "prd.imported";
  /** For the history. Without it, the differences are named. */
  summary?: string;
  /** Ids, beyond those whose state differs in the text: a failed story that is reset was open all along. */
  done?: string[];
  reset?: string[];
  /** What else changes with it. */
  alsoStore?(tx: Transaction): Promise<void>;
}

export interface Saved {
  prdId: string;
  version: number;
  differences: StoryDifference[];
  /** The runs that took the change. */
  runIds: string[];
}

function describe(differences: StoryDifference[], { done, reset }: { done: string[]; reset: string[] }): string {
  const ids = (kind: StoryDifference["kind"]) =>
    differences.filter((each) => each.kind === kind && each.fields.join() !== "passes").map(({ id }) => id);
  const [only, other] = differences;
  if (only && !other && only.kind === "changed" && done.length + reset.length === 0) {
    return `Changed the ${only.fields.map((field) => FIELD_NAMES[field]).join(" and the ")} of ${only.id}`;
  }
  const lists = {
    Added: ids("added"),
    Edited: ids("changed"),
    Deleted: ids("removed"),
    "Marked done": done,
    Reset: reset,
  };
  const parts = Object.entries(lists).flatMap(([verb, list]) => (list.length > 0 ? `${verb} ${listSome(list)}` : []));
  return parts.join(". ") || "Changed the text";
}

async function store(
  context: Context,
  document: Document,
  revision: Revision,
  differences: StoryDifference[],
  summary: string,
) {
  const { db, actor } = context;
  const { row, readAt } = document;
  const { text, prd, action } = revision;
  const identity = identityOf(row.path, prd.name);
  const removed = differences.filter(({ kind }) => kind === "removed").map(({ id }) => id);
  const audited = ({ stories }: typeof prd) => {
    const all = byId(stories);
    return differences.slice(0, MAX_AUDITED_STORIES).flatMap(({ id }) => all.get(id) ?? []);
  };
  await db.$transaction(async (tx) => {
    if (await tx.prd.count({ where: { projectId: row.projectId, identity, id: { not: row.id } } })) {
      throw new UserError("conflict", `Another PRD at ${row.path} is called "${prd.name}". Choose another name.`);
    }
    const version = row.version + 1;
    const { count } = await tx.prd.updateMany({
      where: { id: row.id, version: row.version },
      data: {
        version,
        identity,
        name: prd.name,
        digest: sha256(text),
        storyCount: prd.stories.length,
        retiredIds: { push: removed },
        updatedAt: readAt,
      },
    });
    if (count === 0) throw new UserError("conflict", "A run has just brought a newer version of this PRD. Try again.");
    await tx.prdVersion.create({
      select: { number: true },
      data: {
        prdId: row.id,
        number: version,
        text,
        summary,
        isFromRun: false,
        authorName: actor.name,
        createdAt: readAt,
      },
    });
    await revision.alsoStore?.(tx);
    await recordAudit(tx, actor, {
      action,
      summary: `${prd.name}: ${summary}`,
      projectId: row.projectId,
      data: toJson({ prdId: row.id, version, before: audited(document.prd), after: audited(prd) }),
    });
  });
}

/** Stores what `revise` makes of the latest version as the next one, and hands it to the runs that follow the PRD. */
export function revisePrd(
  context: Context,
  { prdId, run }: { prdId: string; run?: string },
  revise: (document: Document) => Promise<Revision>,
): Promise<Saved> {
  return lock.run(prdId, async () => {
    const { db, bus } = context;
    const document = await readDocument(db, await findPrd(db, prdId));
    const runIds = await findFollowers(context, document.row, run);
    const revision = await revise(document);
    const differences = compareStories(document.prd.stories, revision.prd.stories);
    const stories = byId(revision.prd.stories);
    const flipped = differences.filter(({ fields }) => fields.includes("passes")).map(({ id }) => id);
    const marked = (passes: boolean, named: string[] = []) =>
      [...new Set([...flipped, ...named])].filter((id) => stories.get(id)?.passes === passes);
    const marks = { done: marked(true, revision.done), reset: marked(false, revision.reset) };

    const isNew = revision.text !== document.text || marks.done.length + marks.reset.length > 0;
    if (isNew) await store(context, document, revision, differences, revision.summary ?? describe(differences, marks));
    const version = document.row.version + Number(isNew);
    try {
      for (const runId of runIds) await bringRunUpToDate(context, runId, { ...revision, ...marks, prdId, version });
    } finally {
      bus.emit("changed", "prds");
    }
    return { prdId, version, differences, runIds };
  });
}
