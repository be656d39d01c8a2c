// What the set-up costs a job once it is cached, with this package's own node_modules as its output.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { packageRoot } from "@/node/package";
import { prdOf, WORK } from "../tests/engine/scenario";
import { makeRepository, type TestServer } from "../tests/support";
import { inScratch, median, withServer } from "./harness";

const STORIES = Number(process.argv[2] ?? 100);
const modules = join(packageRoot, "node_modules");

async function measure(server: TestServer, label: string, setup: string | null): Promise<void> {
  const stories = Array.from({ length: STORIES }, (_, index) => `S-${index}`);
  const source = makeRepository({ "prd.json": prdOf(stories), ".gitignore": "node_modules\n" });
  const { id: projectId } = await server.api.project.add.mutate({ source });
  const settings = { agentCommand: WORK, checks: [{ command: "true" }], setup };
  const { run } = await server.api.run.start.mutate({ projectId, prds: [{ path: "prd.json" }], settings });
  await server.cli(["logs", run.id, "--follow"]);
  const detail = await server.api.run.get.query({ run: run.id });
  if (detail.run.status !== "completed") throw new Error(detail.run.reason ?? detail.run.status);
  const [first = 0, ...later] = (await server.api.run.jobs.query({ run: run.id })).map(
    (job) => (job.endedAt ?? 0) - (job.startedAt ?? 0),
  );
  console.log(`${label}: first job ${first} ms, median of the other ${later.length} jobs ${median(later)} ms`);
}

const size = execFileSync("sh", ["-c", "echo $(find . | wc -l) files, $(du -sm . | cut -f1) MB"], { cwd: modules });
async function compare(server: TestServer): Promise<void> {
  await measure(server, "No set-up", null);
  await measure(server, size.toString().trim(), `cp -a ${modules} .`);
}
// The sandbox shows a node_modules whose .bin is on the PATH.
await inScratch(() => withServer(2, compare, { PATH: `${process.env.PATH}:${modules}/.bin` }));
