import { messageOf } from "@/core/errors";
import { Unreachable } from "../failures";

interface Request {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  timeoutMs?: number;
}

/** Only the one in use is loaded, since TLS takes a while. */
export function transportFor(url: string) {
  return url.startsWith("https:") ? import("node:https") : import("node:http");
}

/** Not `fetch`, which takes longer to load than the rest of a command like `status` takes to run. */
export async function requestJson(
  url: string,
  { method, headers, body, timeoutMs }: Request = {},
): Promise<{ status: number; json: unknown }> {
  const { request } = await transportFor(url);
  const signal = timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined;
  return new Promise((resolve, reject) => {
    const fail = (reason: string, cause?: Error) =>
      reject(new Unreachable(`Cannot reach the server at ${new URL(url).origin}: ${reason}`, { cause }));
    const onError = (error: Error) => fail(messageOf(error instanceof AggregateError ? error.errors[0] : error), error);
    const outgoing = request(url, { method, headers, signal }, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk) => chunks.push(chunk)).on("error", onError);
      response.on("end", () => {
        const status = response.statusCode ?? 0;
        try {
          const json = JSON.parse(Buffer.concat(chunks).toString());
          if (status === 503) fail(String(json?.message ?? "It is not ready."));
          else resolve({ status, json });
        } catch {
          fail(`What answers there, with status ${status}, is not Ralph Fleet.`);
        }
      });
    });
    outgoing.on("error", onError).end(body);
  });
}
