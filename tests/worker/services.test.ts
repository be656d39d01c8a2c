import { describe, expect, test } from "vitest";
import { SERVICE_PRESETS } from "@/core/project/services";
import { requireProgram } from "../support";
import { makeRig, processesWith, uniqueSleep } from "./rig";

const store = (fields = {}) => ({
  name: "store",
  command: 'echo starting; sleep 0.2; mkdir "$STORE"; echo up; exec sleep 600',
  ready: 'test -d "$STORE"',
  variables: { STORE: "/tmp/store" },
  ...fields,
});

describe.skipIf(!requireProgram("bwrap"))("services", () => {
  test("are ready, and fresh, for each agent and each check, and die with the box", async () => {
    const rig = makeRig();
    const sleep = uniqueSleep();
    const services = [store(), { name: "daemon", command: `test -d "$STORE" && { ${sleep} & }`, ready: "sleep 0.1" }];
    const use = 'test -z "$(ls "$STORE")" && touch "$STORE/row"';
    const agent = await rig.agent(`${use} && cat`, { services });
    expect(agent.result).toMatchObject({ exitCode: 0, finalMessage: "Do the story.\n", stderrTail: "" });
    expect(agent.output("setup")).toMatch(/^store \| starting$/m);
    expect(agent.changes()).toEqual([]);
    const round = await rig.checks([use, `${use} # again`], { services });
    expect(round.result.checks.map(({ outcome }) => outcome)).toEqual(["passed", "passed"]);
    expect(processesWith(sleep)).toEqual([]);
  });

  test.each([
    [
      { command: "echo no such table; exit 3" },
      /^The service store exited with code 3 before it was ready.\n.*no such table/s,
    ],
    [
      { ready: "no-such-probe", readyTimeoutMs: 1000 },
      /^The service store was not ready after 1s.\n.*no-such-probe: not found/s,
    ],
    [{ ready: "sleep 600", readyTimeoutMs: 1000 }, /was not ready after 1s/],
  ])("one that does not get ready says why, and nothing else runs: %o", async (fields, message) => {
    const rig = makeRig();
    const services = [store(fields)];
    const [agent, round] = await Promise.all([
      rig.agent("echo ran", { services }),
      rig.checks(["echo ran"], { services }),
    ]);
    expect(agent.result).toEqual({ kind: "fault", code: "setup", message: expect.stringMatching(message) });
    expect(round.result.checks).toMatchObject([{ outcome: "failed", tail: expect.stringMatching(message) }]);
    expect(agent.output("stdout") + round.output("check")).toBe("");
  });

  test.skipIf(!requireProgram("redis-server"))("two jobs at once each have a Redis of their own", async () => {
    const rig = makeRig();
    const count = () =>
      rig.agent('redis-cli -u "$REDIS_URL" incr jobs; sleep 1', { services: [SERVICE_PRESETS.Redis] });
    const jobs = await Promise.all([count(), count()]);
    expect(jobs.map((job) => job.output("stdout"))).toEqual(["1\n", "1\n"]);
  });

  test("an agent whose own work may have broken one still gets in", async () => {
    const job = await makeRig().agent("echo ran", { services: [store({ command: "exit 3" })], setupMustPass: false });
    expect(job.result).toMatchObject({ exitCode: 0, finalMessage: "ran\n" });
    expect(job.output("note")).toContain("The agent starts all the same.");
  });

  test("their output is redacted, and does not keep a silent agent alive", async () => {
    const variables = [{ name: "KEY", value: "first-line-1\nsecond-line-2", isSecret: true }];
    const services = [{ name: "chatty", command: 'while echo "$KEY"; do sleep 0.05; done' }];
    const job = await makeRig().agent("sleep 600", { services, variables, idleTimeoutMs: 1500 });
    expect(job.result.end).toBe("idle");
    expect(job.output()).toContain("chatty | [redacted]");
    expect(job.output()).not.toContain("-line-");
  });
});
