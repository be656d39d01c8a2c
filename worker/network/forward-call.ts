import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import type { WireFormat } from "@/core/agents/wire-formats";
import { messageOf } from "@/core/errors";
import { Fault } from "../fault";
import type { Exit } from "./exit";
import type { ModelTraffic } from "./model-traffic";
import { passAnswer } from "./passage";
import { refuse, relay } from "./relay";
import { askForUsage, ReplyReader } from "./reply-reader";

const MAX_CHAT_REQUEST_BYTES = 64 * 1024 * 1024;

interface Forwarding {
  exit: Exit;
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  /** Null for a request that is not paid for. */
  format: WireFormat | null;
  traffic: ModelTraffic;
  /** The real key for each header that held a token. */
  signIn(): Promise<{ header: string; scheme: string; key: string }[]>;
}

/** Sends one request on to the provider with the real key, and meters its answer. Never rejects. */
export async function forwardCall({ exit, request, response, url, format, traffic, signIn }: Forwarding) {
  const call = format && traffic.begin();
  if (format && !call) return refuse(response, 402, "This iteration may not ask its model any more.");
  const end = (isAnswered: boolean) => call && traffic.end(call, isAnswered);
  const onError = (error: unknown) => {
    const kind = error instanceof Fault && error.code === "not_signed_in" ? "login" : "outage";
    if (call && !response.destroyed) call.refusal ??= { kind, message: messageOf(error), resetsAt: null };
    end(false);
    return kind;
  };
  response.once("close", () => end(false));
  try {
    const signed = await signIn();
    const headers: IncomingHttpHeaders = { ...request.headers, "accept-encoding": "identity" };
    for (const { header, scheme, key } of signed) headers[header] = scheme + key;
    const given = format?.name === "chat" ? await readBody(request) : undefined;
    if (given === null) return refuse(response, 413, "The request is too large.");
    const changed = given && askForUsage(given);
    if (changed && headers["content-length"]) headers["content-length"] = String(changed.length);
    await relay(exit, request, response, url, headers, {
      body: changed ?? given,
      onError,
      pass(answer) {
        const head = { status: answer.statusCode ?? 502, headers: answer.headers };
        const reader = call && format && new ReplyReader(call, format, head, !!changed);
        const keys = signed.map(({ key }) => key);
        return passAnswer(answer, { keys, reader, onPiece: traffic.listener.onLife, onEnd: () => end(true), onError });
      },
    });
  } catch (error) {
    refuse(response, onError(error) === "login" ? 401 : 502, messageOf(error));
  }
}

/** Null past the limit. */
async function readBody(request: IncomingMessage): Promise<Buffer | null> {
  const pieces: Buffer[] = [];
  let bytes = 0;
  for await (const piece of request.iterator({ destroyOnReturn: false })) {
    bytes += piece.length;
    if (bytes > MAX_CHAT_REQUEST_BYTES) return null;
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}
