import { existsSync, statSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { backupName } from "@/core/backup-name";
import { messageOf } from "@/core/errors";
import { connect } from "../connection/connect";
import { download } from "../connection/download";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { stdout } from "../output/terminal";

export default async function backup(place: string, { force, json }: { force?: boolean; json?: boolean }) {
  const isFolder = place.endsWith("/") || statSync(place, { throwIfNoEntry: false })?.isDirectory();
  const path = resolve(isFolder ? join(place, backupName("ralph-fleet", new Date())) : place);
  if (existsSync(path) && !statSync(path).isFile()) throw badInput(`${path} is not a regular file.`);
  if (existsSync(path) && !force) throw badInput(`${path} exists. Choose another name, or pass --force.`);

  // Under another name until it is whole, so that no half of a backup passes for one or replaces a good one.
  const unfinished = `${path}.${process.pid}.unfinished`;
  const file = await open(unfinished, "wx", 0o600).catch((error) => {
    throw badInput(`Cannot write ${path}: ${messageOf(error)}`);
  });
  try {
    await pipeline(await download(await connect(), "POST", "/api/backup"), file.createWriteStream({ flush: true }));
    await rename(unfinished, path);
  } finally {
    await rm(unfinished, { force: true });
  }

  const bytes = statSync(path).size;
  if (json) stdout.json({ path, bytes });
  else {
    stdout.line(`Wrote ${path} (${Math.max(0.1, bytes / 1e6).toFixed(1)} MB).`);
    stdout.line(["dim", "It holds the key to every stored secret, so keep it as you would keep those."]);
  }
  return EXIT.ok;
}
