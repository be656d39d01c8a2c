import { EventEmitter } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { parse } from "plist";
import { expect, onTestFinished, test } from "vitest";
import { launchd } from "@/cli/service/units";
import { keepAwake } from "@/node/keep-awake";
import { whenWorkerIsMissing } from "@/server/push/missing-worker";
import { startServerForTest } from "../platform/helpers";
import { requireProgram, runCli, runProgram, temporaryFolder, waitFor } from "../support";
import { startOwnPostgres } from "../support/services";

const AWKWARD = 'a "b" 100% $HOME <&>\\';

test.skipIf(!requireProgram("systemd-analyze"))("service install writes units that systemd accepts", async () => {
  const HOME = temporaryFolder("user");
  const env = {
    HOME,
    RALPH_FLEET_WORKER_TOKEN: "rfw_secret",
    ANTHROPIC_API_KEY: "dummy",
    RALPH_FLEET_MIN_FREE_MB: "9",
  };
  const install = (...args) => runCli(["service", "install", ...args], { env });
  const installed = await install("worker", "--url", "https://example.com", "--name", AWKWARD, "--label", "gpu");
  expect(installed.stdout).toContain("systemctl --user enable ralph-fleet-worker.service");
  await install("server", "--port", "8000");
  const [worker, server] = ["worker", "server"].map(
    (role) => `${HOME}/.config/systemd/user/ralph-fleet-${role}.service`,
  );
  expect(await runProgram("systemd-analyze", ["verify", "--man=no", worker, server])).toMatchObject({
    code: 0,
    stderr: "",
  });

  const unit = readFileSync(worker, "utf8");
  expect(unit).toContain(
    '"worker" "--url=https://example.com" "--name=a \\"b\\" 100%% $$HOME <&>\\\\" "--label=gpu"\n',
  );
  expect(unit).toContain('Environment="RALPH_FLEET_WORKER_TOKEN=rfw_secret"');
  expect(unit).toContain('Environment="RALPH_FLEET_MIN_FREE_MB=9"');
  expect(unit).not.toContain("dummy");
  expect(statSync(worker).mode & 0o777).toBe(0o600);
  expect(readFileSync(server, "utf8")).toContain('"serve" "--port=8000"');
  expect(readFileSync(server, "utf8")).not.toContain("rfw_secret");
  expect(await install("worker", "--url", "example.com")).toMatchObject({ code: 2 });
  expect((await install("worker", "--url", "http://a", "--label", "two words")).stderr).toContain("Use a label");
});

test("a launchd unit keeps each argument as it was", () => {
  const service = { role: "worker", command: ["node", AWKWARD], environment: { NAME: AWKWARD }, dataFolder: "/data" };
  expect(parse(launchd("/Users/me").render(service))).toMatchObject({
    Label: "ralph-fleet.worker",
    ProgramArguments: service.command,
    EnvironmentVariables: service.environment,
  });
});

test("the machine is kept awake while there is work, and no longer", async () => {
  const flag = join(temporaryFolder(), "awake");
  const inhibitor = ["sh", "-c", `touch ${flag}; "$@"; rm ${flag}`, "sh"];
  let isBusy = true;
  onTestFinished(keepAwake({ isBusy: () => isBusy, report: expect.unreachable, inhibitor, intervalMs: 10 }));
  await waitFor(() => existsSync(flag));
  isBusy = false;
  await waitFor(() => !existsSync(flag));

  const complaint = new Promise((report) =>
    keepAwake({ isBusy: () => true, report, inhibitor: ["false"], intervalMs: 10 }),
  );
  expect(await complaint).toContain("may fall asleep");
});

test("a lack of workers is told once, with its latest reason, and not at all if it passes", async () => {
  const [bus, told] = [new EventEmitter(), []];
  whenWorkerIsMissing({ bus, config: { leaseMs: 20 } }, ({ run }) => told.push(run.reason));
  const change = (id, reason) => bus.emit("run", { run: { id, reason, reasonCode: reason && "no_worker" } });
  change("passing", "None for a moment");
  change("lasting", "None at all");
  change("passing", null);
  change("lasting", "None with the label");
  await sleep(40);
  change("lasting", "Still none");
  await sleep(40);
  expect(told).toEqual(["None with the label"]);
});

test("a second server on one database is refused, also after the first has lost its connection", async () => {
  const env = { RALPH_FLEET_DATABASE_URL: await startOwnPostgres() };
  const first = await startServerForTest({ slots: 0, env });
  const client = new pg.Client(env.RALPH_FLEET_DATABASE_URL);
  await client.connect();
  const holder = async () => (await client.query("SELECT pid FROM pg_locks WHERE locktype = 'advisory'")).rows[0]?.pid;
  const earlier = await holder();
  await client.query("SELECT pg_terminate_backend($1)", [earlier]);
  await waitFor(async () => ![earlier, undefined].includes(await holder()));
  await client.end();

  const second = await runCli(["serve", "--port", "0", "--slots", "0"], { env });
  expect(second).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Another Ralph Fleet server is using this database"),
  });
  await first.kill();
  await startServerForTest({ slots: 0, env });
});
