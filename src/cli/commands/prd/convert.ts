import { exportJson, exportMarkdown } from "@/core/prd/export";
import { parsePrdLazily } from "@/core/prd/parse-lazily";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { escapeControls, plain, stdout } from "../../output/terminal";
import { readTextFile } from "../../read-file";

export default async function convert(
  path: string,
  { to, label }: { to: "json" | "markdown" | "beads"; label?: string[] },
) {
  if (label && to !== "beads") throw badInput("--label goes with --to beads.");
  const prd = await parsePrdLazily({ path, text: readTextFile(path) });
  if (to === "beads") await (await import("../tracker/to-beads")).convertToBeads(prd, label ?? []);
  else stdout.bytes(to === "json" ? escapeControls(exportJson(prd)) : plain(exportMarkdown(prd)));
  return EXIT.ok;
}
