import type { ReviewComment } from "@/core/forge/feedback";
import type { CiState } from "@/core/forge/pull-request";
import type { ForgeConnection } from "../forge/connection";

export interface Pull {
  number: number;
  url: string;
  state: "open" | "merged" | "closed";
  isDraft: boolean;
  title: string;
  body: string;
}

interface NewPull {
  branch: string;
  base: string;
  title: string;
  body: string;
  isDraft: boolean;
}

export interface CiResult {
  name: string;
  state: CiState;
  /** What it printed, as far as the forge tells. */
  readOutput(): Promise<string>;
}

/** What each forge does for a pull request. Every failure is a ForgeError. */
export interface PullApi {
  /** Only one from the repository's own branch: anybody can name a fork's branch alike. */
  findOpen(branch: string): Promise<Pull | null>;
  get(number: number): Promise<Pull>;
  open(pull: NewPull): Promise<Pull>;
  setBody(pull: Pull, body: string): Promise<unknown>;
  markReady(pull: Pull): Promise<unknown>;
  /** Whatever asks for a change, from anybody but a bot. */
  listComments(number: number): Promise<ReviewComment[]>;
  /** The latest result of each job. */
  listCi(commit: string): Promise<CiResult[]>;
}

export async function pullApi(connection: ForgeConnection): Promise<PullApi> {
  if (connection.kind === "github") return (await import("./github")).githubPulls(connection);
  if (connection.kind === "gitlab") return (await import("./gitlab")).gitlabPulls(connection);
  return (await import("./gitea")).giteaPulls(connection);
}
