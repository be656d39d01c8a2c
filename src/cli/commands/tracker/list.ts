import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { openRepository } from "../../git/repository";
import { table } from "../../output/table";
import { stdout } from "../../output/terminal";
import type { ProjectFlags } from "../../program/prd-commands";
import { findOrAddProject } from "../../project/find-or-add";
import { sendHead } from "../../run/send-head";

export default async function list(flags: ProjectFlags & { json?: boolean }) {
  const server = await connect();
  const projectId = await findOrAddProject(server, flags);
  const base = flags.project ? undefined : await sendHead(server, projectId, (await openRepository()).root);
  const trackers = await server.api.tracker.list.query({ projectId, base });
  if (flags.json) {
    stdout.json({ trackers });
    return EXIT.ok;
  }
  stdout.lines(
    table(
      trackers.map(({ kind, isAvailable, detail }) => [
        kind,
        isAvailable ? "available" : ["dim", "not available"],
        detail,
      ]),
    ),
  );
  const epics = trackers.flatMap((tracker) => tracker.epics ?? []);
  if (epics.length > 0) {
    stdout.lines([
      [],
      ["Epics, for --epic:"],
      ...table(
        epics.map(({ id, open, title }) => [id, `${open} open`, title]),
        "  ",
      ),
    ]);
  }
  return EXIT.ok;
}
