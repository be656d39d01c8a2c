import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Refusal } from "../../worker/link/connection";
import { probeSandbox } from "../../worker/sandbox/probe";
import { namespaceFix } from "../../worker/sandbox/requirements";
import { openSandboxes } from "../../worker/sandbox/sandboxes";
import { seatbeltProfile } from "../../worker/sandbox/seatbelt";
import { findProgram, writeFiles } from "../support";
import { makeRig } from "./rig";

describe("a job's limits", () => {
  test.each([
    ["maxMemoryMb", 100, "node -e 'globalThis.held = Buffer.alloc(2e8, 1); setInterval(() => {}, 1e3)'"],
    ["maxMemoryMb", 20, "head -c 40000000 /dev/zero >/tmp/large; sleep 600"],
    ["maxProcesses", 20, "for i in $(seq 30); do sleep 600 & done; wait"],
    ["maxOutputMb", 1, "yes $(seq 100)"],
  ])("end an agent and a check over %s = %d, say so, and keep the work", async (setting, value, command) => {
    const rig = makeRig();
    const fields = { confinement: { [setting]: value } };
    const run = await rig.agent(`echo kept >work; ${command}`, fields);
    expect(run.result).toMatchObject({ kind: "iteration", limit: expect.stringContaining(setting) });
    expect(run.file("work")).toBe("kept");
    const { result } = await rig.checks([command], fields);
    expect(result.checks).toMatchObject([{ outcome: "failed", tail: expect.stringContaining(setting) }]);
  });

  test("leave the largest files out of a snapshot that is too large", async () => {
    const command =
      "echo kept >work; for name in 'new file' README.md; do head -c 2000000 /dev/urandom >\"$name\"; done";
    const run = await makeRig().agent(command, { confinement: { maxSnapshotMb: 1 } });
    expect(run.result.limit).toMatch(/larger than 1 MB.*new file/);
    expect(run.changes()).toEqual(["A work"]);
  });
});

test("pruning removes a disused project, but never work that the hub lacks", async () => {
  const rig = makeRig();
  const projects = join(rig.dataFolder, "worker/projects");
  await rig.agent("true", { projectId: "done" });
  rig.server.uploadSnapshot = () => Promise.reject(new Refusal(false, "No room."));
  await rig.agent("echo >work", { projectId: "unsalvaged" });
  await rig.runner.rest();
  await rig.runner.prune(60_000);
  expect(readdirSync(projects)).toEqual(["done", "unsalvaged"]);
  await rig.runner.prune(0);
  expect(readdirSync(projects)).toEqual(["unsalvaged"]);
  expect(existsSync(join(rig.dataFolder, "worker/trash"))).toBe(false);
  expect((await rig.checks(["true"], { projectId: "done" })).result.checks).toMatchObject([{ outcome: "passed" }]);
});

describe("the probe", () => {
  test("passes the sandbox, and finds all three ways out of none", async () => {
    const { machine, root } = makeRig();
    const sandboxes = openSandboxes(machine, join(root, "data/probed"));
    expect(await sandboxes.problem()).toBeNull();
    expect(await probeSandbox(sandboxes.unconfined, root)).toMatch(/read a file and wrote a file and connected/);
  });

  test("keeps jobs from a sandbox that shows too much", async () => {
    const rig = makeRig({}, { environment: (root) => ({ PATH: `${root}/bin:${process.env.PATH}` }) });
    const showData = `for word; do shift; [ "$word" != --remount-ro ] || set -- "$@" --ro-bind ${rig.dataFolder} ${rig.dataFolder}; set -- "$@" "$word"; done`;
    writeFiles(rig.root, { "bin/bwrap": `#!/bin/sh\n${showData}\nexec ${findProgram("bwrap")} "$@"\n` });
    const { result } = await rig.agent("true");
    expect(result).toMatchObject({ kind: "fault", code: "sandbox", message: expect.stringContaining("read a file") });
  });
});

test.each([
  [{ "kernel.apparmor_restrict_unprivileged_userns": "1" }, "/usr/bin/bwrap flags=(unconfined) { userns, }"],
  [{ "user.max_user_namespaces": "0" }, "user.max_user_namespaces=15000"],
  [{ "kernel.unprivileged_userns_clone": "0" }, "kernel.unprivileged_userns_clone=1"],
  [{}, "--security-opt seccomp=unconfined"],
])("blocked user namespaces get the fix for %o", (settings, fix) => {
  expect(namespaceFix("/usr/bin/bwrap", (name) => settings[name] ?? null)).toContain(fix);
});

test("a Seatbelt profile opens a workspace inside the closed data folder, and one port", () => {
  const machine = { dataFolder: "/data", userHome: "/Users/me", environment: {} };
  const mounts = [{ source: '/data/a "b"', target: "/workspace", writable: true }];
  const profile = seatbeltProfile({ mounts, shown: [], network: true }, machine, 20_000);
  expect(profile).toMatch(
    /deny file-read-data \(subpath "\/data"\).*allow file-write\* \(subpath "\/data\/a \\"b\\""\)/s,
  );
  expect(profile.match(/network.*/g)).toEqual(['network-outbound (remote ip "localhost:20000"))']);
});
