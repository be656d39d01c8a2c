import { accessSync, constants } from "node:fs";
import { resolve } from "node:path";
import { pluralise } from "@/core/format";
import { restoreBackup } from "@/server/backup/restore";
import { EXIT } from "../exit";
import { stdout } from "../output/terminal";
import { explainReading } from "../read-file";

export default async function restore(file: string, { force = false }: { force?: boolean }) {
  explainReading(file, () => accessSync(file, constants.R_OK));
  const { home, manifest, replaced } = await restoreBackup(resolve(file), { force });
  const count = (table: string, noun: string) =>
    pluralise(manifest.tables.find(({ name }) => name === table)?.rows ?? 0, noun);
  if (replaced) stdout.line(`What was there before is kept in ${replaced}.`);
  stdout.line(
    `Restored ${count("Project", "project")}, ${count("Run", "run")} and ${count("User", "account")} `,
    `of ${manifest.createdAt} into ${home}.`,
  );
  stdout.line("Start the server with `ralph-fleet serve`. Runs that were under way go on.");
  return EXIT.ok;
}
