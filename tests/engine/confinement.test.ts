import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { requireProgram, startServer, temporaryFolder, waitFor } from "../support";
import { ask, startListener } from "../worker/listeners";
import { startScenario, WORK } from "./scenario";

describe.skipIf(!requireProgram("bwrap") || !requireProgram("curl") || !requireProgram("openssl"))(
  "confinement in a run",
  () => {
    let server: Awaited<ReturnType<typeof startServer>>;
    let pem: string;
    beforeAll(async () => {
      pem = `${temporaryFolder("tls")}/localhost.pem`;
      const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout".split(" ");
      execFileSync("openssl", [...request, pem, "-out", pem], { stdio: "ignore" });
      server = await startServer({ slots: 3, env: { NODE_EXTRA_CA_CERTS: pem } });
    });
    afterAll(() => server.stop());

    test("a blocked host is recorded once, and allowing it reaches the running agent and the project", async () => {
      const { url, host } = await startListener();
      const agent = `until ${ask.byProxy(url)} -f; do sleep 0.2; done; ${WORK}`;
      const { run, rest, actions, input } = await startScenario(server, { stories: ["A"], agent });
      const blocked = async () => (await server.api.network.blocked.query({ run })).hosts;
      expect(await waitFor(async () => (await blocked())[0])).toEqual({ host, name: null });
      expect((await server.cli(["allow", run, host])).code).toBe(0);
      expect((await rest()).run).toMatchObject({ status: "completed", iterations: 1 });
      expect((await actions()).filter((action) => action.startsWith("network."))).toEqual([
        "network.blocked",
        "network.allowed",
      ]);
      expect(await blocked()).toEqual([]);
      expect((await server.api.run.plan.mutate({ ...input, branch: "next" })).settings.allowedHosts).toEqual([host]);
    });

    test.each([
      ["localhost", ["Bearer real-key-of-the-run"]],
      ["127.0.0.1", []],
    ])("the key goes over TLS only to a host that its certificate names: %s", async (host, expected) => {
      const keys = [];
      const model = createServer({ key: readFileSync(pem), cert: readFileSync(pem) }, ({ headers }, response) => {
        keys.push(headers.authorization);
        response.end();
      });
      await once(model.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void model.close());
      const variables = [
        { name: "OPENAI_API_KEY", value: "real-key-of-the-run", isSecret: true },
        { name: "OPENAI_BASE_URL", value: `https://${host}:${model.address().port}/v1`, isSecret: false },
      ];
      const agent = `curl -s -H "Authorization: Bearer $OPENAI_API_KEY" $OPENAI_BASE_URL/models; ${WORK}`;
      const { rest } = await startScenario(server, { stories: ["A"], agent, variables });
      expect((await rest()).run.status).toBe("completed");
      expect(keys).toEqual(expected);
    });

    test("checks that share a forwarded service take turns, across projects too", async () => {
      const users = { now: 0, most: 0 };
      const service = await startListener((_request, response) => {
        users.most = Math.max(users.most, ++users.now);
        setTimeout(() => response.end(String(--users.now)), 700);
      });
      const settings = { parallel: 2, forwards: [`db=15432:${service.host}`] };
      const start = () =>
        startScenario(server, { stories: ["A", "B"], checks: ["curl -sf localhost:15432"], settings });
      for (const { rest } of await Promise.all([start(), start()])) expect((await rest()).run.status).toBe("completed");
      expect(users.most).toBe(1);
    });

    test("a limit fails the iteration with its reason, whatever the agent claimed", async () => {
      const settings = { maxOutputMb: 1, maxStoryIterations: 1 };
      const { rest } = await startScenario(server, { stories: ["A"], agent: `${WORK}; yes $(seq 100)`, settings });
      expect((await rest()).stories).toMatchObject([
        { status: "failed", iterations: 1, detail: expect.stringContaining("more than 1 MB") },
      ]);
    });

    test("a worker that is low on disk takes no job, and says so", async () => {
      const full = await startServer({ slots: 1, env: { RALPH_FLEET_MIN_FREE_MB: "999999999" } });
      onTestFinished(async () => void (await full.stop()));
      const { get } = await startScenario(full, { stories: ["A"] });
      await waitFor(async () => (await get()).run.reason?.includes("low on disk"));
      expect((await get()).run).toMatchObject({ status: "waiting", iterations: 0 });
      expect(await full.cli(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("low on disk") });
    });
  },
);
