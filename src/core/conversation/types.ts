export interface Message {
  /** The person who wrote it. Null: the agent did. */
  author: string | null;
  text: string;
  /** Files of the repository that a person pointed at. */
  files: string[];
  at: number;
}

export interface Question {
  /** Its place in the conversation. An answer names it, so that it never goes to a later question. */
  number: number;
  text: string;
  /** Suggested answers. */
  options: string[];
  /** A turn of an interactive step, as against an interruption of unattended work. */
  isChat: boolean;
}

export interface Conversation {
  messages: Message[];
  /** Questions asked in unattended steps. */
  asked: number;
  /** The latest version of the document that the conversation is about. */
  draft: string | null;
  /** The PRD that the draft went into. */
  acceptedAs?: string;
}

/** What a chat about a PRD is to produce. `version` is that of the PRD when the chat began. */
export type WritingTask =
  | { kind: "prd" }
  | { kind: "parallel"; prdId: string; version: number }
  | { kind: "split"; prdId: string; version: number; storyId: string };
