import { createWriteStream } from "node:fs";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { TokenPrices } from "@/core/agents/spending";
import { messageOf } from "@/core/errors";
import type { BlockedHost } from "@/protocol/confinement";
import { WORKER_KEY_HEADER } from "@/protocol/fleet";
import type { JobResult } from "@/protocol/job-result";
import type { LogChunk } from "@/protocol/log";
import { workerRoutes } from "@/protocol/worker";
import { type Connection, Refusal } from "./connection";
import { LogSender } from "./log-sender";

/** Opens the data anew for each attempt. */
type Upload = () => Buffer | Readable;

/** All that a job needs of the server. Each call rides out a restart, and rejects only when it is hopeless. */
export interface ServerLink {
  appendLog(lease: string, chunks: LogChunk[]): Promise<unknown>;
  finish(lease: string, result: JobResult): Promise<unknown>;
  /** These three are missing for a job that the server does not track. */
  reportBlocked?(lease: string, blocked: BlockedHost): Promise<unknown>;
  hasForwardTurn?(lease: string): Promise<boolean>;
  findPrices?(lease: string, model: string): Promise<TokenPrices | null>;
  downloadObjects(lease: string, haves: string[], file: string, stop: AbortSignal): Promise<void>;
  uploadSnapshot(lease: string, commit: string, pack: Upload): Promise<unknown>;
  downloadLfsObject(
    lease: string,
    oid: string,
    save: (content: Readable) => Promise<void>,
    stop: AbortSignal,
  ): Promise<void>;
  uploadLfsObject(lease: string, oid: string, content: Upload): Promise<unknown>;
  uploadEvidence(lease: string, index: number, file: Upload): Promise<unknown>;
}

const SILENCE_TIMEOUT_MS = 10 * 60_000;
/** With the backoff, longer than the socket takes to notice a dead network. After that the server will do no better. */
const MAX_FAILURES = 20;
/** The server's database is away or its disk is full, which may last for hours. It counts as no failure. */
const OUTAGE = 503;

export function linkTo(connection: Connection, url: string, token: string, key: string): ServerLink {
  const logs = new LogSender(connection);
  const transport = url.startsWith("https:") ? https : http;

  function send(method: string, path: string, body: Buffer | Readable, signal?: AbortSignal) {
    return new Promise<IncomingMessage>((resolve, reject) => {
      const type = method === "POST" ? "application/json" : "application/octet-stream";
      const headers = { authorization: `Bearer ${token}`, [WORKER_KEY_HEADER]: key, "content-type": type };
      const request = transport.request(new URL(path, url), { method, headers, signal }, resolve);
      request.setTimeout(SILENCE_TIMEOUT_MS, () => request.destroy(new Error("The server stopped answering.")));
      request.on("error", reject);
      if (Buffer.isBuffer(body)) request.end(body);
      else pipeline(body, request).catch(reject);
    });
  }

  function transfer<Value>(
    [method, path]: [string, string],
    body: Upload,
    read: (response: IncomingMessage) => Promise<Value>,
    stop?: AbortSignal,
  ): Promise<Value> {
    let failures = 0;
    return connection.persist(async () => {
      let status = 0;
      try {
        const response = await send(method, path, body(), stop);
        status = response.statusCode ?? 0;
        if (status < 300) return await read(response);
        const message = `The server answered ${status}: ${(await text(response)).slice(0, 2_000)}`;
        throw status < 500 && status !== 429 ? new Refusal(status === 409, message) : new Error(message);
      } catch (error) {
        if (error instanceof Refusal || status === OUTAGE) throw error;
        throw ++failures < MAX_FAILURES ? error : new Refusal(false, messageOf(error));
      }
    }, stop);
  }

  return {
    appendLog: (lease, chunks) => logs.send(lease, chunks),
    finish: (lease, result) => connection.call("finish", { lease, result }),
    reportBlocked: (lease, blocked) => connection.call("blocked", { lease, ...blocked }),
    hasForwardTurn: (lease) => connection.call("hasForwardTurn", { lease }),
    findPrices: (lease, model) => connection.call("prices", { lease, model }),
    downloadObjects: (lease, haves, file, stop) =>
      transfer(
        ["POST", workerRoutes.objects(lease)],
        () => Buffer.from(JSON.stringify({ haves })),
        (response) => pipeline(response, createWriteStream(file)),
        stop,
      ),
    uploadSnapshot: (lease, commit, pack) => transfer(["PUT", workerRoutes.snapshot(lease, commit)], pack, text),
    downloadLfsObject: (lease, oid, save, stop) =>
      transfer(["GET", workerRoutes.lfs(lease, oid)], () => Buffer.alloc(0), save, stop),
    uploadLfsObject: (lease, oid, content) => transfer(["PUT", workerRoutes.lfs(lease, oid)], content, text),
    uploadEvidence: (lease, index, file) => transfer(["PUT", workerRoutes.evidence(lease, index)], file, text),
  };
}
