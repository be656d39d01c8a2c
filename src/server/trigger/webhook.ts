import type { IncomingHttpHeaders } from "node:http";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { storable } from "@/core/text";
import { sha256 } from "@/node/hash";
import { parseJsonBody } from "../http/request";
import { parseInput } from "../operation";
import { signerOf } from "../outbox/signature";
import type { Services } from "../services";
import { MAX_REQUEST_CHARS, runRequestSchema } from "./fields";
import { startOf } from "./start";

const bodySchema = z.object({ request: z.string().max(MAX_REQUEST_CHARS).optional() });

/** The library checks the signature, and that it is under five minutes old. */
async function isGenuine(secret: string, headers: IncomingHttpHeaders, body: Buffer): Promise<boolean> {
  const signer = await signerOf(secret);
  const signed = ["id", "timestamp", "signature"].map((part) => `webhook-${part}`);
  try {
    signer.verify(body, Object.fromEntries(signed.map((name) => [name, String(headers[name] ?? "")])), {
      jsonParse: false,
    });
    return true;
  } catch {
    return false;
  }
}

function readAddition(body: Buffer): string | undefined {
  const json = parseJsonBody(new TextDecoder().decode(body).trim() || "{}");
  const { request } = parseInput(bodySchema, json);
  return request && storable(request);
}

/** Answers once the start is stored. A message's id starts one run, however often it is sent. */
export async function receiveStartWebhook(services: Services, id: string, headers: IncomingHttpHeaders, body: Buffer) {
  const { db, vault, outbox } = services;
  const trigger = await db.trigger.findUnique({ where: { id } });
  if (!trigger?.sealedSecret || !(await isGenuine(vault.open(trigger.sealedSecret), headers, body))) {
    throw new UserError("unauthenticated", "The webhook's signature is missing, wrong or over five minutes old.");
  }
  if (trigger.isPaused) throw new UserError("conflict", "This trigger is paused.");
  const takesRequest = runRequestSchema.parse(trigger.request).prds.length === 0;
  const occasion = sha256(String(headers["webhook-id"]));
  const start = startOf(trigger, occasion, "by webhook", takesRequest ? readAddition(body) : undefined);
  await outbox.send(start);
  const where = { kind_key: { kind: start.kind, key: start.key } };
  return db.delivery.findUnique({ where, select: { status: true, runId: true, outcome: true, lastError: true } });
}
