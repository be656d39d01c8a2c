import { describe, expect, test } from "vitest";
import { startScenario, statuses, WORK } from "../engine/scenario";
import { requireProgram, waitFor } from "../support";
import { startWorker } from "../support/worker";
import { processesWith, uniqueSleep } from "../worker/rig";
import { shareFleet, waitsBecause } from "./fleet";

describe.skipIf(!requireProgram("bwrap"))("a fleet", () => {
  const fleet = shareFleet();
  const cli = (...args) => fleet.server.cli(["worker", ...args]);
  const workersOf = async (scenario, key) => (await scenario.iterations(key)).map(({ workerId }) => workerId);

  /** The agent of story A works until `release`; any later iteration finishes at once. */
  async function startHeldRun(stories = ["A"]) {
    const sleep = uniqueSleep();
    const agent = `[ -f begun ] || { touch begun; echo begun; ${sleep} & wait; }; ${WORK}`;
    const scenario = await startScenario(fleet.server, { stories, agent });
    const sleeper = await waitFor(() => processesWith(sleep).find(({ command }) => command === sleep));
    return { ...scenario, sleep, release: () => process.kill(sleeper.pid) };
  }

  test("a job goes only to a worker with its labels and its project, and the run says what is lacking", async () => {
    const other = await startScenario(fleet.server, { stories: ["A"] });
    const wanted = await startScenario(fleet.server, { stories: ["A"], settings: { workerLabels: ["GPU"] } });
    const limited = await fleet.join("limited", { projects: [other.input.projectId], flags: ["--label", "gpu,eu"] });
    await other.rest();
    expect(await workersOf(other)).toEqual([limited.id]);
    await waitsBecause(wanted, "No connected worker may work on this project.");

    await fleet.join("plain");
    await waitsBecause(wanted, 'No connected worker has the agent "command" and the label "gpu".');
    expect((await cli("token", "limit", "limited")).stdout).toContain("every project");
    expect((await wanted.rest()).run.status).toBe("completed");
    expect(await workersOf(wanted)).toEqual([limited.id]);
  });

  test("a drained worker finishes its job and gets no other, also after a restart, until it is resumed", async () => {
    const worker = await fleet.join("box");
    const scenario = await startHeldRun(["A", "B"]);
    expect((await cli("drain", "box")).code).toBe(0);
    const { stdout } = await cli("list");
    expect(stdout).toMatch(/box +draining +\d+ ms +1\/4 +works +[\d.]+ of [\d.]+ GB +[\d.]+ of [\d.]+ GB +.*command/);
    expect(stdout).toMatch(/\n {2}\S+ A: iteration/);
    scenario.release();
    await waitsBecause(scenario, "The worker box is drained");
    expect((await scenario.story("A")).status).toBe("done");

    worker.child.kill("SIGTERM");
    await worker.finished;
    await startWorker(fleet.server, { token: worker.secret, home: worker.home, flags: ["--name", "box"] }).connected();
    expect(await fleet.listed("box")).toMatchObject({ id: worker.id, state: "drained" });
    await cli("resume", worker.id);
    expect((await scenario.rest()).run.status).toBe("completed");
  });

  test("SIGTERM lets the running job finish, and then ends the worker", async () => {
    const worker = await fleet.join("box");
    const scenario = await startHeldRun(["A", "B"]);
    worker.child.kill("SIGTERM");
    await waitFor(async () => (await fleet.listed("box")).state === "leaving");
    scenario.release();
    expect((await worker.finished).code).toBe(0);
    expect(statuses(await scenario.get())).toEqual({ A: "done", B: expect.not.stringMatching("done") });
    expect(await scenario.iterations()).toMatchObject([{ status: "finished" }]);
  });

  test("a paused worker hands its work on at once, and a removed one ends", async () => {
    const first = await fleet.join("first");
    const scenario = await startHeldRun();
    const second = await fleet.join("second");
    await cli("pause", "first");
    expect((await scenario.rest()).run).toMatchObject({ status: "completed", iterations: 1 });
    expect(await workersOf(scenario)).toEqual([first.id, second.id]);

    await cli("remove", "first");
    expect(await first.finished).toMatchObject({ code: 2, stderr: expect.stringContaining("was removed") });
    expect(await fleet.listed("first")).toBeUndefined();
    expect(await cli("drain", "first")).toMatchObject({ code: 2, stderr: expect.stringContaining("no worker") });

    // As launchd or Docker would.
    const restart = () => startWorker(fleet.server, { token: first.secret, home: first.home });
    expect(await restart().finished).toMatchObject({ code: 2, stderr: expect.stringContaining(`resume ${first.id}`) });
    await cli("resume", first.id);
    restart();
    await waitFor(async () =>
      (await fleet.server.api.worker.list.query()).some(({ id, connected }) => id === first.id && connected),
    );
  });

  test("revoking a token ends its worker and that worker's jobs", async () => {
    const worker = await fleet.join("box");
    const scenario = await startHeldRun();
    expect((await cli("token", "revoke", "box")).stdout).toContain("1 worker");
    expect(await scenario.iterations("A")).toMatchObject([{ status: "lost" }]);
    expect(await worker.finished).toMatchObject({ code: 2, stderr: expect.stringContaining("was revoked") });
    await waitFor(() => processesWith(scenario.sleep).length === 0);
    expect((await startWorker(fleet.server, { token: worker.secret }).finished).stderr).toContain("was revoked");
  });
});
