import { describe, expect, test } from "vitest";
import { requireProgram } from "../support";
import { findCompose, readCompose } from "./compose-file";
import { startInOwnWorld } from "./machines";

const compose = findCompose();

describe.skipIf(!compose || !["bwrap", "ip", "redis-server"].every(requireProgram))("docker-compose.yml", () => {
  test("is valid, publishes no store, and gives a worker no privilege, no password and no way to the stores", () => {
    const { services, networks } = readCompose(compose);
    const having = (key) => Object.keys(services).filter((name) => services[name][key]);
    expect(having("ports")).toEqual(["caddy", "server"]);
    expect(services.server.ports).toMatchObject([{ host_ip: "127.0.0.1" }]);
    expect([...having("privileged"), ...having("cap_add")]).toEqual([]);
    expect(having("healthcheck")).toEqual(["caddy", "postgres", "redis", "server", "worker"]);
    expect(networks.stores.internal).toBe(true);
    const networksOf = (name) => Object.keys(services[name].networks);
    expect(["postgres", "redis", "worker"].map(networksOf)).toEqual([["stores"], ["stores"], ["default"]]);
    expect(services.worker.volumes.map(({ source }) => source)).toEqual(["workers", "join"]);
  });

  test("its commands, run as plain processes with its variables and volumes, land a story", async () => {
    const services = JSON.stringify(readCompose(compose).services);
    const { stdout, stderr } = await startInOwnWorld(new URL("./compose-services.ts", import.meta.url), [services])
      .finished;
    expect(stdout, stderr).not.toBe("");
    const outcome = { status: "completed", reason: null, database: "external", queue: "redis", connectedWorkers: 2 };
    expect(JSON.parse(stdout)).toEqual(outcome);
  });
});
