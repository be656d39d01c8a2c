import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startScenario } from "../engine/scenario";
import { requireProgram, startServer, waitFor } from "../support";

describe.skipIf(!requireProgram("bwrap"))("monitoring", () => {
  const releases = createServer((_request, response) => response.end('{ "tag_name": "v99.1.0" }'));
  let server = null;
  beforeAll(async () => {
    await once(releases.listen(0, "127.0.0.1"), "listening");
    const env = {
      RALPH_FLEET_LOG_LEVEL: "info",
      RALPH_FLEET_RELEASES_URL: `http://127.0.0.1:${releases.address().port}/`,
    };
    server = await startServer({ slots: 2, env });
  });
  afterAll(async () => {
    releases.close();
    await server?.stop();
  });

  test("metrics and the log follow a run", async () => {
    const scenario = await startScenario(server, { stories: ["A", "B"], checks: ["true"] });
    await scenario.rest();
    const response = await fetch(`${server.url}/api/metrics`, { headers: { authorization: `Bearer ${server.token}` } });
    expect((await response.text()).split("\n")).toEqual(
      expect.arrayContaining([
        'ralph_fleet_queue_wait_seconds_count{kind="iteration"} 2',
        'ralph_fleet_queue_wait_seconds_count{kind="checks"} 3',
        'ralph_fleet_iterations_total{outcome="claimed"} 2',
        "ralph_fleet_landings_total 2",
        'ralph_fleet_slots{state="free"} 2',
        'ralph_fleet_runs{status="completed"} 1',
      ]),
    );
    const line = await waitFor(() => server.output.split("\n").find((text) => text.includes('"story.landed"')));
    expect(JSON.parse(line)).toMatchObject({ level: "info", runId: scenario.run, storyKey: "A" });
  });

  test("probes need no token", async () => {
    for (const probe of ["live", "ready"]) expect((await fetch(`${server.url}/api/${probe}`)).status).toBe(200);
  });

  test("a newer release is named", async () => {
    expect(await waitFor(async () => (await server.api.system.status.query()).newerVersion)).toBe("99.1.0");
  });
});

test("the completion script completes in bash", () => {
  const script = `ralph-fleet() { "${process.execPath}" "${resolve("bin/ralph-fleet.js")}" "$@"; }
    source <(ralph-fleet completion bash); complete -p ralph-fleet; ralph-fleet complete -- run --max-c`;
  expect(execFileSync("bash", ["-c", script], { encoding: "utf8" })).toMatch(/^complete .* ralph-fleet\n--max-cost\t/);
});
