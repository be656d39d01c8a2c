import { z } from "zod";
import { parseHostRule, parseTarget } from "@/core/network/hosts";

/** For a job, and for a run: a port scan must not fill the history. */
export const MAX_BLOCKED_HOSTS = 50;

export const blockedHostSchema = z.object({
  /** HOST:PORT, as it would have to be listed. */
  host: z.string().max(300).refine(parseTarget),
  /** The name that was asked for, if that was open but led to this closed address. */
  name: z.string().max(300).refine(parseHostRule).nullable(),
});
export type BlockedHost = z.infer<typeof blockedHostSchema>;

export const blockedSchema = blockedHostSchema.extend({ lease: z.uuid() });

export function describeBlocked({ host, name }: BlockedHost): string {
  return `The sandbox blocked ${name ? `${name}, which leads to the internal address ${host}` : host}`;
}
