import type { IncomingMessage } from "node:http";
import { UserError } from "@/core/errors";

const MAX_TEXT_BYTES = 64 * 1024;
/** Of a procedure, which may be a whole PRD. */
export const MAX_INPUT_BYTES = 25 * 1024 * 1024;

export function urlOf(request: IncomingMessage): URL {
  // Joined, not resolved: "//name/path" is a path here, not a host.
  const url = request.url?.startsWith("/") ? URL.parse(`http://server${request.url}`) : null;
  if (!url) throw new UserError("bad_input", "The request's path is not valid.");
  return url;
}

export async function readBytes(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > maxBytes) throw new UserError("bad_input", `The body is over ${maxBytes} bytes.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** By default a small body, such as a form. */
export async function readText(request: IncomingMessage, maxBytes = MAX_TEXT_BYTES): Promise<string> {
  return new TextDecoder().decode(await readBytes(request, maxBytes));
}

export async function readJson(request: IncomingMessage, maxBytes?: number): Promise<unknown> {
  return parseJsonBody(await readText(request, maxBytes));
}

export function parseJsonBody(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new UserError("bad_input", "The body is not JSON.", { cause });
  }
}
