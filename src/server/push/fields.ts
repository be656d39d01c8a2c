import { z } from "zod";
import { UserError } from "@/core/errors";
import type { Actor } from "../auth/actor";

export const endpointSchema = z.url({ protocol: /^https$/, error: "A push endpoint is an https address" }).max(2000);

export function userIdOf(actor: Actor): string {
  if (actor.kind !== "user") throw new UserError("forbidden", "Notifications belong to an account. Sign in first.");
  return actor.id;
}
