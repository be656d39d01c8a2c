import { describeAdded, isTrackerPath } from "@/core/tracker/naming";
import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { stdout } from "../../output/terminal";
import { readInside } from "../../read-inside";
import { findCheckout } from "../../run/checkout";
import { resolveRun } from "../../run/resolve-run";
import { sendHead } from "../../run/send-head";

export default async function refresh(name: string, flags: { json?: boolean }) {
  const server = await connect();
  const { run, prds } = await server.api.run.get.query({ run: await resolveRun(server.api, name) });
  const root = await findCheckout(run);
  const files = prds.flatMap(({ path }) => {
    const text = root && !isTrackerPath(path) ? readInside(root, path) : null;
    return text === null ? [] : { path, text };
  });
  const base = root ? await sendHead(server, run.projectId, root) : undefined;
  const { added, notices } = await server.api.tracker.refresh.mutate({ run: run.id, base, files });
  if (flags.json) stdout.json({ added, notices });
  else stdout.lines([describeAdded(added), ...notices].map((line) => [line]));
  return EXIT.ok;
}
