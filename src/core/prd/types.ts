import type { Check } from "../checks";

export interface PrdStory {
  id: string;
  title: string;
  description: string;
  acceptanceCriteria: string[];
  /** Lower runs first. Equal for all stories of a file that gives none, so that file order decides. */
  priority: number;
  passes: boolean;
  dependsOn: string[];
  notes: string;
  labels: string[];
  /** Checks of this story alone, beside the project's. */
  checks: Check[];
}

export interface Prd {
  name: string;
  description: string;
  branchName: string | null;
  stories: PrdStory[];
}

/** The path's ending tells the format, and errors name it. */
export interface PrdFile {
  path: string;
  text: string;
}
