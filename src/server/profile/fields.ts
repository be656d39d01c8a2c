import { z } from "zod";
import { findAgent } from "@/core/agents";
import { PROMPT_WAYS } from "@/core/agents/definition";
import { shellCommandSchema } from "@/core/checks";
import type { Profile } from "@/core/profiles/profile";
import { profileNameSchema } from "@/core/profiles/settings";
import { settingsLayerSchema } from "@/core/settings";

const flagSchema = z.string().regex(/^[^\0\p{Cs}]{0,2000}$/u, "A flag is text of up to 2,000 characters");

export const profileSchema = z.object({
  name: profileNameSchema.refine((name) => !findAgent(name), "That is an agent's own name. Choose another"),
  agent: z.string().refine(findAgent, "That is not a known agent"),
  command: shellCommandSchema.nullable().default(null),
  promptVia: z.enum(PROMPT_WAYS).nullable().default(null),
  model: settingsLayerSchema.shape.model.default(null),
  flags: z.array(flagSchema).max(100).default([]),
  credentialId: z.string().nullable().default(null),
  isShared: z.boolean().default(false),
});

export function profileFields({ name, agent, command, promptVia, model, flags, credentialId, isShared }: Profile) {
  return { name, agent, command, promptVia, model, flags, credentialId, isShared };
}
