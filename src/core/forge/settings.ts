import { z } from "zod";
import { DAY_MS, MINUTE_MS } from "../time";
import { branchSchema } from "../workflow/settings";
import { COMMIT_VARIABLES, unknownVariables } from "./commit-message";

export const forgeSettings = {
  /** What a run starts from, and what its pull request is for. Null: the project's default branch. */
  baseBranch: branchSchema.nullable(),
  /** Null: the built-in message. The trailers follow either. */
  commitMessage: z
    .string()
    .trim()
    .min(1)
    .max(2_000)
    .refine((text) => !/[^\P{Cc}\r\n\t]/u.test(text), "Use no control characters")
    .refine(
      (text) => unknownVariables(text).length === 0,
      `Use only these variables: ${COMMIT_VARIABLES.map((name) => `{{${name}}}`).join(", ")}`,
    )
    .nullable(),
  commitAuthor: z
    .string()
    .trim()
    .max(300)
    .regex(/^[^<>\p{Cc}]+ <[^<>@\s\p{Cc}]+@[^<>@\s\p{Cc}]+>$/u, "Give it as Name <address@example.com>")
    .nullable(),
  pullRequest: z.boolean(),
  pullRequestDraft: z.enum(["until_completed", "always", "never"]),
  followUpReviews: z.boolean(),
  followUpCi: z.boolean(),
  mergeBase: z.boolean(),
  pullRequestPollMs: z.number().int().min(1_000, "Use a second or more").max(DAY_MS),
};

export const DEFAULT_FORGE_SETTINGS = {
  baseBranch: null,
  commitMessage: null,
  commitAuthor: null,
  pullRequest: false,
  pullRequestDraft: "until_completed",
  followUpReviews: true,
  followUpCi: true,
  mergeBase: true,
  pullRequestPollMs: MINUTE_MS,
} as const;
