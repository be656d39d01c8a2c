import type { Issue } from "@/core/tracker/issues";
import type { ForgeUser } from "../../forge/access";
import type { ForgeConnection } from "../../forge/connection";

/** Someone put a label on an issue. */
export interface Labelling {
  id: number;
  label: string;
  /** Null for a deleted account. */
  user: ForgeUser | null;
  at: number;
}

/** What is needed of a forge's issues. Each list has all its pages. */
export interface IssueApi {
  /** It may give more than the filter asks for. */
  listOpen(filter: { label?: string; milestone?: string }): Promise<Issue[]>;
  /** Null for a pull request. */
  get(number: number): Promise<Issue | null>;
  listComments(number: number): Promise<string[]>;
  comment(number: number, body: string): Promise<void>;
  listLabellings(number: number): Promise<Labelling[]>;
}

export async function issueApi(connection: ForgeConnection): Promise<IssueApi> {
  if (connection.kind === "github") return (await import("./github")).githubIssues(connection);
  if (connection.kind === "gitlab") return (await import("./gitlab")).gitlabIssues(connection);
  return (await import("./gitea")).giteaIssues(connection);
}
