import { exportJson, exportMarkdown } from "@/core/prd/export";
import { parsePrdLazily } from "@/core/prd/parse-lazily";
import { EXIT } from "../exit";
import { escapeControls, plain, stdout } from "../output/terminal";
import { readTextFile } from "../read-file";

export default async function convert(path: string, { to }: { to: "json" | "markdown" }) {
  const prd = await parsePrdLazily({ path, text: readTextFile(path) });
  stdout.bytes(to === "json" ? escapeControls(exportJson(prd)) : plain(exportMarkdown(prd)));
  return EXIT.ok;
}
