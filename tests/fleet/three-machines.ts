// Runs within startInOwnWorld.
import assert from "node:assert/strict";
import { readOwnerToken } from "@/node/home";
import { binPath } from "@/node/package";
import { startScenario, WORK } from "../engine/scenario";
import { connectTo, startProgram, temporaryFolder, waitFor } from "../support";
import { addMachine } from "./machines";
import { startPostgres, startRedis } from "./stores";

const PORT = 4747;
const [home, databaseFolder] = [temporaryFolder("server"), temporaryFolder("database")];
const [postgres, redis] = await Promise.all([startPostgres(databaseFolder), startRedis(6379)]);
const server = startProgram(process.execPath, [binPath, "serve", "--host=0.0.0.0", `--port=${PORT}`, "--slots=0"], {
  env: { RALPH_FLEET_HOME: home, RALPH_FLEET_DATABASE_URL: postgres.url, RALPH_FLEET_REDIS_URL: redis.url },
});
await waitFor(() => server.seen.stdout.includes("is running at"));
const api = connectTo(`http://127.0.0.1:${PORT}`, { authorization: `Bearer ${readOwnerToken(home)}` });

for (const number of [1, 2, 3]) {
  const machine = await addMachine(number, [home, databaseFolder]);
  const tryRedis = `net.connect(6379, "${machine.serverAddress}").on("error", ({ code }) => console.log(code))`;
  assert.equal((await machine.start([process.execPath, "-e", tryRedis]).finished).stdout, "ECONNREFUSED\n");
  assert.equal((await machine.start(["find", home, databaseFolder, "-mindepth", "1"]).finished).stdout, "");
  const { secret } = await api.workerToken.create.mutate({ name: `token${number}` });
  machine.startWorker(PORT, secret, temporaryFolder("worker"), 1);
}
await waitFor(async () => (await api.worker.list.query({})).filter(({ connected }) => connected).length === 3);

// The last story sees the others' work only if it came through the hub.
const stories = ["A", "B", "C", { id: "D", dependsOn: ["A", "B", "C"] }];
const agent = `sleep 2; [ "$RALPH_STORY_ID" != D ] || cat A.txt B.txt C.txt > all.txt; ${WORK}`;
const scenario = await startScenario({ api, home }, { stories, agent, checks: ["test -f prd.json"] });
const { run } = await scenario.rest();
assert.equal(run.status, "completed", run.reason);
assert.equal(scenario.file("all.txt"), "A\nB\nC");
const names = new Map((await api.worker.list.query({})).map(({ id, description }) => [id, description.name]));
const landed = await scenario.iterations();
assert.equal(landed.length, stories.length, "A story took a second iteration");
console.log([...new Set(landed.map(({ workerId }) => names.get(workerId)))].sort().join(" "));
// The world ends with this process.
process.stdout.write("", () => process.exit());
