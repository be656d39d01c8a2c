import type { IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { createUnzip } from "node:zlib";
import { Redactor, redactText } from "@/core/secrets/redact";
import type { ReplyReader } from "./reply-reader";

interface Watch {
  /** An API may quote a key back, as in an error. */
  keys: string[];
  reader: ReplyReader | null;
  onPiece(): void;
  onEnd(): void;
  /** The provider broke off. */
  onError(error: unknown): void;
}

/** A provider's answer as the agent gets it: read on the way, and with no key in it. */
export function passAnswer(answer: IncomingMessage, { keys, reader, onPiece, onEnd, onError }: Watch) {
  const { "content-length": _, "content-encoding": encoding, ...headers } = answer.headers;
  const source = decoded(answer, encoding);
  const redact = (value: string) => redactText(value, keys);
  const cleaned = Object.entries(headers).map(([name, value = ""]) => [
    name,
    Array.isArray(value) ? value.map(redact) : redact(value),
  ]);
  async function* body() {
    const redactor = new Redactor(keys);
    const read = (piece: Buffer) => reader?.push(piece) ?? piece;
    try {
      for await (const piece of source) {
        onPiece();
        yield read(redactor.push(piece));
      }
    } catch (error) {
      onError(error);
      throw error;
    }
    const rest = Buffer.concat([read(redactor.end()), ...(reader ? [reader.end()] : [])]);
    // Before the agent has the whole answer, and can ask again.
    onEnd();
    yield rest;
  }
  return { headers: Object.fromEntries(cleaned), body: body() };
}

/** The request asks for no compression, which some proxies ignore. */
function decoded(answer: IncomingMessage, encoding = "identity"): Readable {
  if (encoding === "identity") return answer;
  if (encoding === "gzip" || encoding === "deflate") return pipeline(answer, createUnzip(), () => {});
  throw new Error(`The model's answer is encoded as "${encoding}", which the key gateway cannot read.`);
}
