import { describeRoute } from "@/core/profiles/route";
import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { findRepository } from "../../git/repository";
import { billPart } from "../../output/bill";
import { table } from "../../output/table";
import { stdout } from "../../output/terminal";
import { findProjectId } from "../../project/find";

export default async function current({ json }: { json?: boolean }) {
  const [{ api }, repository] = await Promise.all([connect(), findRepository()]);
  const projectId = repository ? await findProjectId(api, repository) : undefined;
  const found = await api.profile.current.query({ projectId });
  if (json) {
    stdout.json(found);
    return EXIT.ok;
  }
  const { source, ladder, fallbackProfiles } = found;
  const rows = [
    ["Agent", describeRoute(found)],
    ["Chosen by", source === "default" ? "nobody: it is the first that is installed" : `the ${source}'s settings`],
    ...(ladder.length > 0 ? [["Ladder", ladder.join(", ")]] : []),
    ...(fallbackProfiles.length > 0 ? [["Fallback", fallbackProfiles.join(", ")]] : []),
    ["Bills", billPart(found.bill)],
  ];
  stdout.lines(table(rows));
  return EXIT.ok;
}
