import { isAtRest } from "@/core/statuses";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { stderr, stdout } from "../output/terminal";
import { rawSink, transcriptSink } from "../output/transcript";
import { LogReader } from "../run/log-reader";
import { resolveRun } from "../run/resolve-run";
import { RunMirror } from "../run/run-mirror";

export default async function logs(run: string, flags: { raw?: boolean; follow?: boolean; story?: string }) {
  const { story } = flags;
  const server = await connect();
  const detail = await server.api.run.get.query({ run: await resolveRun(server.api, run) });
  if (story !== undefined && !detail.stories.some(({ key }) => key === story)) {
    throw badInput(`The run ${detail.run.name} has no story ${story}.`);
  }
  const reader = new LogReader({ run: detail.run.id, story }, flags.raw ? rawSink : transcriptSink(stdout));
  if (flags.follow && !isAtRest(detail.run.status)) {
    const { follow } = await import("../run/follow");
    const mirror = new RunMirror(detail, Number.POSITIVE_INFINITY, () => {});
    await follow({ server, mirror, logs: reader, output: stderr, isReading: true, onNews: () => !stdout.isClosed });
  } else {
    await reader.read(server.api);
  }
  return EXIT.ok;
}
