import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { workerRoutes } from "@/protocol/worker";
import { Refusal } from "../../worker/link/connection";
import { linkTo } from "../../worker/link/server-link";
import { startServerForTest } from "../platform/helpers";
import { startPostgres } from "./stores";

const COMMIT = "0".repeat(40);

test("a snapshot that comes while the database is away is told to come again", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const server = await startServerForTest({ slots: 0, env: { RALPH_FLEET_DATABASE_URL: postgres.url } });
  const { secret } = await server.api.workerToken.create.mutate({ name: "box" });
  const request = { method: "PUT", headers: { authorization: `Bearer ${secret}` } };
  const upload = () => fetch(server.url + workerRoutes.snapshot("lease", COMMIT), request);
  expect((await upload()).status).toBe(409);
  await postgres.stop();
  const response = await upload();
  expect([response.status, await response.json()]).toEqual([503, { message: "The database does not answer." }]);
  await server.kill();
});

/** Uploads a snapshot, without the pauses between attempts, to a server that answers the first fifty with `status`. */
async function uploadPast(status) {
  let calls = 0;
  const server = createServer((_request, response) => response.writeHead(++calls > 50 ? 200 : status).end("stored"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const persist = (attempt) =>
    attempt().catch((error) => (error instanceof Refusal ? Promise.reject(error) : persist(attempt)));
  const link = linkTo({ persist }, `http://127.0.0.1:${server.address().port}`, "token", "key");
  return link.uploadSnapshot("lease", COMMIT, () => Buffer.from("pack"));
}

test("a worker waits out an outage of any length, and gives up on a request that fails by itself", async () => {
  expect(await uploadPast(503)).toBe("stored");
  await expect(uploadPast(500)).rejects.toThrow("The server answered 500");
});
