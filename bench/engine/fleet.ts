import { findDescendant, type TestServer } from "../../tests/support";
import { watchMemory } from "./memory";
import { AGENT, readTimes, repositoryFor, type Workload } from "./workloads";

/** Times `ralph-fleet run`, from its start until it has delivered the branch and exited. */
export async function runFleet(server: TestServer, workload: Workload) {
  const repository = repositoryFor(workload);
  const checks = workload.check ? ["--check", workload.check] : [];
  const args = ["run", "--agent-command", AGENT, "--parallel", String(workload.parallel), ...checks, "--json"];
  const memory = watchMemory(workload.stories[0]?.lines ? [server.pid, findDescendant(server.pid, / worker /)] : []);
  const started = performance.now();
  const { code, stdout, stderr } = await server.cli(args, { cwd: repository });
  const seconds = (performance.now() - started) / 1_000;
  const { before, peak } = memory.stop();
  if (code !== 0) throw new Error(`ralph-fleet exited with ${code}:\n${stderr.slice(-2_000)}`);
  const run: string = JSON.parse(stdout).id;
  return { run, seconds, megabytes: peak - before, times: readTimes(repository, "ralph/bench", workload) };
}

export async function countStoredBytes({ api }: TestServer, run: string): Promise<number> {
  let bytes = 0;
  for (const { id: jobId } of await api.run.jobs.query({ run })) {
    for (let fromLine = 0, more = true; more; ) {
      const { chunks, nextLine } = await api.log.chunks.query({ jobId, fromLine });
      for (const { stream, base64 } of chunks) if (stream === "stdout") bytes += Buffer.byteLength(base64, "base64");
      [fromLine, more] = [nextLine, chunks.length > 0];
    }
  }
  return bytes;
}
