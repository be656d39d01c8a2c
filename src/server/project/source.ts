import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { type Actor, authorize } from "../auth/actor";
import type { Source } from "../hub/remote";

export const sourceSchema = z.string().trim().min(1).max(1_000);

const URL_FORM = /^(https?|ssh|git):\/\/[^\s/-]\S*$/;
const SCP_FORM = /^(\w[\w.-]*@)?\w[\w.-]*:(?![:-]|\/\/)\S+$/;
/** git decodes an address before it hands the host to ssh. */
const LIKE_AN_OPTION = /\p{Cc}|%0[0ad]|^\w+:\/\/([^/]*@)?\[?(-|%2d)/iu;

function classify(text: string): Source {
  if (/^(\/|~\/|file:\/\/\/)/.test(text)) {
    return {
      sourceKind: "path",
      source: text.startsWith("file:") ? fileURLToPath(text) : text.replace(/^~/, homedir()),
    };
  }
  if (/^(https?:\/\/[^/]*|\w+:\/\/[^/]*:[^/]*)@/.test(text)) {
    const fix = "Leave it out of the address, and give it as the token.";
    throw new UserError(
      "bad_input",
      `An address with a password or token in it would be shown to everyone here. ${fix}`,
    );
  }
  if ((URL_FORM.test(text) || SCP_FORM.test(text)) && !LIKE_AN_OPTION.test(text))
    return { sourceKind: "url", source: text.replace(/\/+$/, "") };
  throw new UserError("bad_input", "Give a git address (https://… or git@host:…), or an absolute path on the server.");
}

export async function resolveSource(actor: Actor, text: string): Promise<Source> {
  const origin = classify(text);
  if (origin.sourceKind === "path") {
    authorize(actor, "project:add-path");
    origin.source = await realpath(origin.source).catch(() => {
      throw new UserError("bad_input", `There is no folder ${origin.source} on the server.`);
    });
  }
  return origin;
}
