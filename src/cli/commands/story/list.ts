import { inWorkOrder } from "@/core/prd/compare";
import { listSome } from "@/core/text";
import { table } from "../../output/table";
import type { Part } from "../../output/terminal";
import type { StoryPlaceFlags } from "../../program/prd-commands";
import { openPlace } from "../../story/place";
import { report } from "../../story/report";

export default async function list(flags: StoryPlaceFlags) {
  const stories = inWorkOrder((await openPlace(flags)).read());
  const header = ["ID", "STATUS", "PRIORITY", "TITLE", "AFTER"].map((name): Part => ["dim", name]);
  const rows = stories.map(({ id, status, priority, title, dependsOn }): Part[] => [
    id,
    status === "done" ? ["green", status] : status,
    String(priority),
    title,
    listSome(dependsOn, 3),
  ]);
  return report(flags, flags.json ? [] : table([header, ...rows]), stories);
}
