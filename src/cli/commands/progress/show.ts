import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { type Part, stderr, stdout } from "../../output/terminal";
import type { ProjectFlags } from "../../program/prd-commands";
import { findProject } from "../../project/find";
import { originOf, readLearnings } from "./learnings";

export default async function show(flags: ProjectFlags & { json?: boolean }) {
  const { api } = await connect();
  const learnings = await readLearnings(api, await findProject(api, flags));
  if (flags.json) stdout.json({ learnings });
  else if (learnings.length === 0)
    stderr.line("Nothing has been learned here yet. Add something with `progress edit`.");
  else stdout.lines(learnings.flatMap((learning): Part[][] => [[["dim", originOf(learning)]], [learning.text], []]));
  return EXIT.ok;
}
