import { createWriteStream } from "node:fs";
import { copyFile, mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type pg from "pg";
import { create } from "tar";
import { backupName } from "@/core/backup-name";
import { homePaths } from "@/node/home";
import { readApplied } from "../database/migrate";
import { readDataVersion } from "../database/version";
import { KeyedLock } from "../keyed-lock";
import { copyLive } from "./copy-live";
import { KEPT_FOLDERS, MANIFEST_FILE, type Manifest, TABLES_FOLDER } from "./manifest";
import { dumpTables } from "./tables";
import { inTurnWithBackups } from "./turns";

interface Data {
  home: string;
  pool: pg.Pool;
}

const drafts = new KeyedLock();

/** The database first: whatever it names was in a hub before, and a hub never prunes an object. */
async function gather({ home, pool }: Data, draft: string): Promise<void> {
  const manifest: Manifest = {
    version: (await readDataVersion(pool)) ?? "0",
    createdAt: new Date().toISOString(),
    migrations: await readApplied(pool),
    tables: await dumpTables(pool, join(draft, TABLES_FOLDER)),
  };
  for (const folder of KEPT_FOLDERS) await copyLive(join(home, folder), join(draft, folder));
  await copyFile(homePaths(home).secretKey, homePaths(draft).secretKey);
  await writeFile(join(draft, MANIFEST_FILE), JSON.stringify(manifest, null, 2));
}

/** Writes a gzipped tar file. `open` is called once all is gathered, so that a failure until then can still be told. */
export function writeBackup(data: Data, open: () => Writable): Promise<void> {
  const draft = join(data.home, "backup-draft");
  const clear = () => rm(draft, { recursive: true, force: true });
  return drafts.run(draft, async () => {
    await clear();
    try {
      await mkdir(draft);
      await inTurnWithBackups(() => gather(data, draft));
      // Git's objects are compressed already, and the server has runs to look after.
      await pipeline(
        create({ cwd: draft, gzip: { level: 1 }, portable: true, strict: true }, await readdir(draft)),
        open(),
      );
    } finally {
      await clear();
    }
  });
}

/** Into the data folder's backups/, before something that cannot be undone. Answers with the file's path. */
export async function keepBackup(data: Data, occasion: string): Promise<string> {
  const folder = join(data.home, "backups");
  const [unfinished, path] = [join(folder, "unfinished"), join(folder, backupName(occasion, new Date()))];
  await mkdir(folder, { recursive: true });
  await writeBackup(data, () => createWriteStream(unfinished, { mode: 0o600, flush: true }));
  await rename(unfinished, path);
  return path;
}
