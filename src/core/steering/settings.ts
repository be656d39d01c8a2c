import { z } from "zod";
import { repositoryPathSchema } from "../checks";

const APPROVAL_POINTS = ["never", "landing", "planning", "iteration"] as const;

export const steeringSettings = {
  /** When a story waits for a person's approval, besides the steps that ask for one. */
  approval: z.enum(APPROVAL_POINTS),
  /** Its text opens every prompt. */
  steeringPath: repositoryPathSchema,
  /** An agent that writes this file stops the run, with its text as the reason. */
  stopPath: repositoryPathSchema,
};

export const DEFAULT_STEERING_SETTINGS = {
  approval: "never",
  steeringPath: "STEERING.md",
  stopPath: "STOP",
} as const;
