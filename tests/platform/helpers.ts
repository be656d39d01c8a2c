import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import pg from "pg";
import { io } from "socket.io-client";
import { onTestFinished } from "vitest";
import { startServer } from "../support";

export const POSTGRES = /postgres -D/;
export const WORKER = /ralph-fleet\.js worker/;

export async function startServerForTest(options?: Parameters<typeof startServer>[0]) {
  const server = await startServer(options);
  onTestFinished(async () => void (await server.stop()));
  return server;
}

export async function isHealthy(url: string): Promise<boolean> {
  return (await fetch(`${url}/api/health`)).status === 200;
}

export function workerToken(home: string): string {
  return readFileSync(join(home, "worker-token"), "utf8").trim();
}

/** Unlike fetch, it sends the path and the headers, Host too, exactly as given. */
export async function send(url: string, path: string, { method = "GET", headers = {}, body = "" } = {}) {
  const [response] = await once(request(url, { path, method, headers }).end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** "connected", or the reason for the refusal. */
export async function tryToConnect(url: string, options: Parameters<typeof io>[1] = {}): Promise<string> {
  const socket = io(url, { forceNew: true, reconnection: false, transports: ["websocket"], ...options });
  const outcome = await new Promise<string>((resolve) => {
    socket.on("connect", () => resolve("connected")).on("connect_error", (error) => resolve(error.message));
  });
  socket.close();
  return outcome;
}

export async function queryDatabase(home: string, sql: string) {
  const client = new pg.Client({ host: join(home, "postgres"), port: 5432, user: "ralph", database: "postgres" });
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}
