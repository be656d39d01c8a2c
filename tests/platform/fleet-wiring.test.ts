import { existsSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { describe, expect, test } from "vitest";
import { packagedBinaries } from "@/server/database/postgres-binaries";
import { freePort, requireProgram, runCli, temporaryFolder } from "../support";
import { startOwnPostgres, startRedis } from "../support/services";
import { isHealthy, startServerForTest } from "./helpers";
import { expectSmallRunToLand } from "./small-run";

describe.skipIf(!requireProgram("redis-server"))("with a database and a Redis of the user's", () => {
  test("a run lands, and again after Redis was down and came back empty", async () => {
    const port = await freePort();
    const stopRedis = await startRedis(port);
    const env = {
      RALPH_FLEET_DATABASE_URL: await startOwnPostgres(),
      RALPH_FLEET_REDIS_URL: `redis://127.0.0.1:${port}`,
    };
    const server = await startServerForTest({ env });
    expect(await server.api.system.status.query()).toMatchObject({
      database: { kind: "external", problem: null },
      queue: { kind: "redis", version: expect.stringMatching(/^\d+\./) },
    });
    await expectSmallRunToLand(server);
    expect(existsSync(join(server.home, "postgres"))).toBe(false);
    const redis = new Redis(env.RALPH_FLEET_REDIS_URL);
    expect(await redis.dbsize().finally(() => redis.disconnect())).toBeGreaterThan(0);

    await stopRedis();
    expect(await isHealthy(server.url)).toBe(false);
    await startRedis(port);
    await expectSmallRunToLand(server);
    expect((await server.stop()).code).toBe(0);
  });
});

test.each([
  ["RALPH_FLEET_DATABASE_URL", "postgresql://user:hidden@127.0.0.1"],
  ["RALPH_FLEET_REDIS_URL", "redis://user:hidden@127.0.0.1"],
])("an unreachable %s ends the start, with the cause and without the password", async (name, address) => {
  const { code, stderr } = await runCli(["serve", "--port", "0"], {
    env: { [name]: `${address}:${await freePort()}` },
  });
  expect(code).not.toBe(0);
  expect(stderr).toContain(`${name}: connect ECONNREFUSED`);
  expect(stderr).not.toContain("hidden");
});

test("RALPH_FLEET_POSTGRES_BIN names the Postgres to run", async () => {
  const empty = temporaryFolder();
  const refused = await runCli(["serve", "--port", "0"], { env: { RALPH_FLEET_POSTGRES_BIN: empty } });
  expect(refused.stderr).toContain(`There is no ${empty}/initdb`);
  const server = await startServerForTest({ slots: 0, env: { RALPH_FLEET_POSTGRES_BIN: packagedBinaries() } });
  expect(await isHealthy(server.url)).toBe(true);
});
