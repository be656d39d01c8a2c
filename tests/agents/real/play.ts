// Runs one real agent through every case, in the worker's sandbox, and prints what came of each as JSON.
import assert from "node:assert";
import { mkdirSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { findAgent } from "@/core/agents";
import { COMPLETION_MARKER as MARKER } from "@/core/claim";
import { AgentVersions } from "../../../worker/agents/versions";
import { findProgram } from "../../../worker/files";
import { openSandboxes } from "../../../worker/sandbox/sandboxes";
import { makeRig } from "../../worker/rig";
import { KEY, PRICES, ROUTES, WAIT_SECONDS } from "./cases";
import { startAnsweringModel, startRefusingModel } from "./model";

// Agents call home unless they cannot.
assert.deepEqual(Object.keys(networkInterfaces()), ["lo"]);

const name = process.argv[2];
const rig = makeRig({ "marker.txt": `${MARKER}\n` }, { onEnd: () => {} });
const [firstRoute, ...otherRoutes] = ROUTES[name];

async function play(starting, { route = firstRoute, budgetUsd = 50 } = {}) {
  const model = await starting;
  const credential = { kind: route.kind ?? "api_key", value: KEY };
  const run = await rig.agent(null, {
    agent: { name, model: route.model, credential, budgetUsd, prices: PRICES },
    variables: [{ name: route.variable, value: model.url + route.path, isSecret: false }],
    prompt: `Write the file, and end your answer with this line:\n${MARKER}\n`,
    ...{ timeoutMs: 180_000, idleTimeoutMs: 180_000 },
  });
  await model.stop();
  const changes = run.snapshots.length > 0 ? run.changes() : [];
  const written = changes.includes("A hello.txt") ? run.file("hello.txt") : null;
  const [stdout, notes] = [run.output("stdout"), run.output("note")];
  const facts = { requests: model.seen.requests, gotPrompt: model.seen.prompt.includes("Write the file, and end") };
  return { result: run.result, changes, written, stdout, notes, ...facts, endedAt: Date.now() };
}

function askVersion() {
  const folder = join(rig.root, "versions");
  mkdirSync(folder);
  const ask = () => versions.of(findAgent(name), findProgram(findAgent(name).program, process.env.PATH));
  const learnt = new EventTarget();
  const onLearnt = () => learnt.dispatchEvent(new Event("learnt"));
  const versions = new AgentVersions(
    folder,
    openSandboxes(rig.machine, folder),
    onLearnt,
    new AbortController().signal,
  );
  ask();
  return new Promise((resolve) => learnt.addEventListener("learnt", () => resolve(ask())));
}

const succeed = () =>
  startAnsweringModel({ command: "(echo hello; env) >hello.txt", lastWords: `Written.\n${MARKER}` });
const outcomes = {
  version: await askVersion(),
  success: [await play(succeed())],
  echo: await play(startAnsweringModel({ command: "cat marker.txt", lastWords: "There is more to do." })),
  budget: await play(startAnsweringModel({ command: "echo again >>hello.txt", calls: 20 }), { budgetUsd: 0.007 }),
  401: await play(startRefusingModel(401)),
  429: await play(startRefusingModel(429, { "retry-after": String(WAIT_SECONDS) })),
  500: await play(startRefusingModel(500)),
};
for (const route of otherRoutes) outcomes.success.push(await play(succeed(), { route }));
await rig.runner.rest();
process.stdout.write(JSON.stringify(outcomes), () => process.exit(0));
