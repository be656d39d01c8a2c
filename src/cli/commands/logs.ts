import { isAtRest } from "@/core/statuses";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { stderr, stdout } from "../output/terminal";
import { rawSink, transcriptSink } from "../output/transcript";
import { LogReader } from "../run/log-reader";
import { openRun } from "../run/open-run";
import { RunMirror } from "../run/run-mirror";

export default async function logs(
  run: string | undefined,
  flags: { raw?: boolean; follow?: boolean; story?: string },
) {
  const { story } = flags;
  const { server, detail } = await openRun(run);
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
