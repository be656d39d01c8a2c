// Runs within startInOwnWorld: the services of docker-compose.yml as plain processes. The argument is their JSON.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readOwnerToken } from "@/node/home";
import { binPath } from "@/node/package";
import { packagedBinaries } from "@/server/database/postgres-binaries";
import { DONE, prdOf, watchRun } from "../engine/scenario";
import { connectTo, makeRepository, startProgram, temporaryFolder, waitFor, writeFiles } from "../support";

const services = JSON.parse(process.argv[2]);
const image = temporaryFolder("image");
writeFiles(image, {
  hosts: `127.0.0.1 localhost ${Object.keys(services).join(" ")}\n`,
  "bin/ralph-fleet": `#!/bin/sh\nexec node '${binPath}' "$@"\n`,
});
/** What the entry point of Postgres's image does with the variables. */
const POSTGRES = `initdb -D "$PGDATA" -U "$POSTGRES_USER" --pwfile "$POSTGRES_PASSWORD_FILE" --auth scram-sha-256
  echo "CREATE DATABASE $POSTGRES_DB" | postgres --single -D "$PGDATA" postgres
  exec postgres -D "$PGDATA" -k ''`;
const PATH = [join(image, "bin"), packagedBinaries(), dirname(process.execPath), process.env.PATH].join(":");
const volumes = {};

/** As a user without capabilities, with the service's variables and volumes, and a /tmp of its own. */
function container(name: string) {
  const { volumes: mounts, environment, healthcheck } = services[name];
  const shared = readdirSync("/").filter((entry) => !["tmp", "var", "data", "join", "secrets"].includes(entry));
  const options = [
    ...["--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"],
    ...shared.flatMap((entry) => ["--dev-bind-try", `/${entry}`, `/${entry}`]),
    ...["--bind", temporaryFolder("tmp"), "/tmp", "--ro-bind", join(image, "hosts"), "/etc/hosts"],
    ...[process.env.RALPH_TEST_ROOT, dirname(dirname(binPath))].flatMap((path) => ["--bind", path, path]),
    ...mounts.flatMap(({ source, target, read_only }) => {
      volumes[source] ??= temporaryFolder(source);
      return [read_only ? "--ro-bind" : "--bind", volumes[source], target];
    }),
  ];
  const env = { PATH, PGDATA: "/var/lib/postgresql/data", ...environment };
  const start = (command = services[name].command) => startProgram("bwrap", [...options, ...command], { env });
  async function isHealthy() {
    const [form, ...check] = healthcheck.test;
    return (await start(form === "CMD" ? check : ["sh", "-c", ...check]).finished).code === 0;
  }
  async function startUntilHealthy() {
    assert.equal(await isHealthy(), false, `${name} counts as healthy before it has started`);
    const { seen } = start();
    await waitFor(isHealthy, { intervalMs: 300 }).catch(() => assert.fail(`${name}: ${seen.stdout}${seen.stderr}`));
  }
  return { start, startUntilHealthy };
}

const makeSecrets = async () => assert.equal((await container("secrets").start().finished).code, 0);
const passwords = () => ["postgres", "redis"].map((name) => readFileSync(join(volumes.secrets, name), "utf8"));
await makeSecrets();
const made = passwords();
await makeSecrets();
assert.deepEqual(passwords(), made);
assert.notEqual(made[0], made[1]);

const postgres = container("postgres").start(["sh", "-ec", POSTGRES]);
await container("redis").startUntilHealthy();
assert.match((await container("redis").start(["redis-cli", "ping"]).finished).stdout, /NOAUTH/);
await waitFor(() => postgres.seen.stderr.includes("ready to accept")).catch(() => assert.fail(postgres.seen.stderr));
await container("server").startUntilHealthy();
await Promise.all([container("worker").startUntilHealthy(), container("worker").startUntilHealthy()]);

const api = connectTo("http://127.0.0.1:4747", { authorization: `Bearer ${readOwnerToken(volumes.server)}` });
const { id: projectId } = await api.project.add.mutate({ source: makeRepository({ "prd.json": prdOf(["A"]) }) });
const settings = { agentCommand: `test ! -e /join/token && touch made && ${DONE}`, checks: [] };
const { run } = await api.run.start.mutate({ projectId, prds: [{ path: "prd.json" }], settings });
const { status, reason } = (await watchRun({ api, home: volumes.server }, run).rest()).run;
const { database, queue, connectedWorkers } = await api.system.status.query();
console.log(JSON.stringify({ status, reason, database: database.kind, queue: queue.kind, connectedWorkers }));
// The world ends with this process.
process.stdout.write("", () => process.exit());
