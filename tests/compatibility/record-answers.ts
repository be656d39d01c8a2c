import { ask } from "./fixture";

/** These tell of the moment or of the server's address, not of the data. */
const PASSING = /^(estimatedEndAt|nextAt|url|callbackPrefix)$/;
const lasting = (key: string, value: unknown) => (PASSING.test(key) ? undefined : value);

const OF_THE_SERVER = "credential.list profile.list notify.list sso.list workerToken.list";
const OF_A_PROJECT = "project.get project.files member.list variable.list learning.list trigger.list settings.layers";
const OF_A_RUN = "run.jobs steering.list evidence.base";

/** Asks for all that a person can look up, and returns each read with its answer as a line of JSON. */
export async function recordAnswers(url: string, headers: Record<string, string>, projectId: string) {
  const lines: string[] = [];
  async function record(read: string, input?: object) {
    const answer = await ask(url, headers, { read, input });
    lines.push(JSON.stringify({ read, input, answer }, lasting));
    return answer;
  }
  async function recordEach(reads: string, input?: object) {
    for (const read of reads.split(" ")) await record(read, input);
  }

  await recordEach(OF_THE_SERVER);
  for (const { id } of await record("project.list")) await recordEach(OF_A_PROJECT, { projectId: id });
  await record("audit.list", { until: new Date().toISOString(), limit: 200 });
  for (const version of [1, 2]) await record("workflow.get", { projectId, name: "own", version });

  for (const { prdId, version: latest } of await record("prd.list", { projectId })) {
    await recordEach("prd.get prd.versions", { prdId });
    for (let version = 1; version <= latest; version++) await record("prd.version", { prdId, version });
  }

  for (const { id: run } of (await record("run.list", { projectId })).runs) {
    const { run: summary, stories } = await record("run.get", { run });
    await recordEach(OF_A_RUN, { run });
    for (const { key: story } of stories) await record("evidence.story", { run, story });

    const { files } = await record("diff.files", { run, from: summary.baseCommit, to: summary.head });
    for (const { before, after } of files) await record("diff.file", { run, before, after });

    for (const { id: jobId, iteration } of await ask(url, headers, { read: "run.jobs", input: { run } })) {
      await record("log.chunks", { jobId, fromLine: 0 });
      await record(`/api/jobs/${jobId}/log`);
      if (iteration) await record("evidence.prompt", { jobId });
      const { checks } = await record("evidence.job", { jobId });
      for (const { index } of checks.flatMap((check) => check.files))
        await record(`/api/jobs/${jobId}/evidence/${index}`);
    }
  }
  return lines;
}
