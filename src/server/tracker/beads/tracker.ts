import { UserError } from "@/core/errors";
import { BEADS_FILE, type BeadChange, parseBeadsFile } from "@/core/tracker/bead-records";
import { beadBacklog } from "@/core/tracker/beads";
import type { BeadsQuery } from "@/core/tracker/query";
import { type BeadStore, openBeads } from "@/node/beads/store";
import type { Project } from "../../database/generated/client";
import { KeyedLock } from "../../keyed-lock";
import type { ReadBase } from "../prd-file";
import { toReading } from "../reading";
import type { News, Tracker } from "../tracker";

/** The place of beads that the server has only in a commit. They are closed on the run branch. */
export const IN_REPOSITORY = "repository";

/** An embedded database takes one program at a time. */
const lock = new KeyedLock();

/** A program runs only in a checkout that an admin has added, never on what is in the hub. */
export function findBeads({ sourceKind, source }: Project, readBase: ReadBase) {
  const store: BeadStore | null = sourceKind === "path" ? openBeads(source) : null;
  async function list() {
    if (store) return lock.run(source, () => store.list());
    const text = sourceKind === "path" ? null : await readBase(BEADS_FILE);
    return text === null ? null : parseBeadsFile(text);
  }
  return { store, list };
}

function toChange(news: News): BeadChange {
  if (news.type !== "done") return { type: news.type === "started" ? "claim" : "release" };
  const what = news.commit ? `Landed on ${news.branch} as ${news.commit.slice(0, 12)}` : "Marked done";
  return { type: "close", reason: `${what} in the run ${news.runId}` };
}

export function beadsTracker(project: Project, query: BeadsQuery, readBase: ReadBase): Tracker & { place: string } {
  const { store, list } = findBeads(project, readBase);
  const place = project.sourceKind === "path" ? project.source : IN_REPOSITORY;
  return {
    place,
    async read() {
      const beads = await list();
      if (beads) return toReading(query, place, beadBacklog(beads, query));
      throw new UserError(
        "bad_input",
        `The repository has no ${BEADS_FILE}. "bd export -o ${BEADS_FILE}" writes one to commit.`,
      );
    },
    async tell(id, news) {
      await lock.run(project.source, async () => store?.change(id, toChange(news)));
    },
  };
}
