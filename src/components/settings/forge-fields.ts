import type { forgeSettings } from "@/core/forge/settings";
import type { SettingField } from "./fields";
import { CODE, DURATION, WORD } from "./formats";

export const FORGE_FIELDS: Record<keyof typeof forgeSettings, SettingField> = {
  baseBranch: {
    label: "Base branch",
    help: "Fetched before every run. The run starts from it, and its pull request is for it.",
    control: WORD,
    unset: "The default branch",
  },
  commitMessage: {
    label: "Commit message",
    help: "With {{taskId}}, {{taskTitle}}, {{step}}, {{runName}} and {{branch}}.",
    control: CODE,
    unset: "feat: {{taskId}} - {{taskTitle}}",
  },
  commitAuthor: { label: "Commit author", help: "As Name <address@example.com>.", control: WORD, unset: "Ralph Fleet" },
  pullRequest: {
    label: "Open a pull request",
    help: "Pushes each checked commit to the project’s forge. It needs a connection, and a check.",
    control: "switch",
  },
  pullRequestDraft: {
    label: "As a draft",
    help: "A draft asks nobody for a review.",
    control: [
      ["until_completed", "Until the run completes"],
      ["always", "Until a person marks it ready"],
      ["never", "Never"],
    ],
  },
  followUpReviews: {
    label: "Follow up on reviews",
    help: "Review comments of people who may push become a story, within the run’s limits.",
    control: "switch",
  },
  followUpCi: {
    label: "Follow up on red CI",
    help: "A failed job becomes a story, with its output.",
    control: "switch",
  },
  mergeBase: {
    label: "Merge a moved base",
    help: "The merge is checked before it is pushed. An agent resolves any conflict.",
    control: "switch",
  },
  pullRequestPollMs: {
    label: "Ask the forge every",
    help: "Less often while a pull request lies still, or webhooks arrive.",
    control: DURATION,
  },
};
