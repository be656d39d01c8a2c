import { isModelCredential } from "@/core/agents";
import { UserError } from "@/core/errors";
import { beyondMember } from "@/core/member-settings";
import type { Settings } from "@/core/settings";
import { listSome } from "@/core/text";
import { type Actor, authorize, may } from "../auth/actor";

function requireMaintainer(actor: Actor, projectId: string, names: string[], advice = ""): void {
  if (names.length === 0 || may(actor, "project:configure", projectId)) return;
  const message = `It takes the "project:configure" permission of a maintainer to set ${listSome(names)} for a run.`;
  throw new UserError("forbidden", message + advice);
}

/** Whoever may start or steer a run may not thereby give it more than it would have had with `given`. */
export function authorizeRunSettings(
  actor: Actor,
  projectId: string,
  wanted: Partial<Settings>,
  given: Settings,
): void {
  if (wanted.sandbox === false && given.sandbox) authorize(actor, "sandbox:disable");
  requireMaintainer(actor, projectId, beyondMember(wanted, given));
}

/** A variable or a file can send the team's key to another host, or make every check pass. A key of one's own cannot. */
export function authorizeRunSecrets(
  actor: Actor,
  projectId: string,
  { variables, files = [] }: { variables: { name: string }[]; files?: { path: string }[] },
): void {
  const names = variables.map(({ name }) => name).filter((name) => !isModelCredential(name));
  const advice = " A member may give only an agent's key.";
  requireMaintainer(actor, projectId, [...names, ...files.map(({ path }) => path)], advice);
}
