import type { Prd, PrdFile } from "@/core/prd/types";
import type { TrackerLink } from "@/core/tracker/query";

export interface Reading extends PrdFile {
  prd: Prd;
  /** For the person who asked, such as what was left out. */
  notices?: string[];
  /** Set by a tracker that is to be told of its stories. */
  link?: TrackerLink;
}

export type News =
  | { type: "started" }
  /** The run no longer works on it. */
  | { type: "dropped" }
  /** Without a commit, a person has marked it done. */
  | { type: "done"; runId: string; branch: string; commit: string | null; isVerified: boolean };

/** Where a team keeps its work. The engine sees only the PRD that it reads as. */
export interface Tracker {
  read(): Promise<Reading>;
  /** Called through the outbox, so perhaps late and perhaps twice. */
  tell?(storyId: string, news: News): Promise<void>;
}
