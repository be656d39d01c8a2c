import { z } from "zod";
import { shellCommandSchema } from "../checks";

/** They run in order, up to the first that fails. */
const commands = z.array(shellCommandSchema).max(20);

export const hookSettings = {
  hookOnStart: commands,
  hookOnIteration: commands,
  hookOnComplete: commands,
  hookOnFailure: commands,
  hooksEnabled: z.boolean(),
};

export const DEFAULT_HOOK_SETTINGS = {
  hookOnStart: [],
  hookOnIteration: [],
  hookOnComplete: [],
  hookOnFailure: [],
  hooksEnabled: true,
};

/** Each hook's setting. */
export const HOOKS = {
  onStart: "hookOnStart",
  onIteration: "hookOnIteration",
  onComplete: "hookOnComplete",
  onFailure: "hookOnFailure",
} as const;
export type HookName = keyof typeof HOOKS;
