import { randomUUID } from "node:crypto";
import { sha256 } from "@/node/hash";
import type { Actor } from "../auth/actor";
import type { Transaction } from "../database/client";
import type { ReadPrd } from "../run/read-prds";
import { linkPrd } from "../tracker/link";
import { identityOf } from "./document";

interface NewRun {
  id: string;
  name: string;
  projectId: string;
}

/** One statement, since it is part of every start. Gives the version that the file replaces, if a person made that. */
function storeFile(tx: Transaction, actor: Actor, run: NewRun, { path, text, prd }: ReadPrd) {
  const now = new Date();
  return tx.$queryRaw<{ number: number; authorName: string }[]>`
    WITH prd AS (
      INSERT INTO "Prd" AS old (id, "projectId", identity, name, path, digest, "storyCount", "updatedAt")
      VALUES (${randomUUID()}, ${run.projectId}, ${identityOf(path, prd.name)}, ${prd.name}, ${path},
        ${sha256(text)}, ${prd.stories.length}, ${now})
      ON CONFLICT ("projectId", identity) DO UPDATE SET
        version = old.version + (old.digest <> excluded.digest)::int,
        digest = excluded.digest, "storyCount" = excluded."storyCount", "updatedAt" = excluded."updatedAt"
      RETURNING id, version
    ), link AS (
      INSERT INTO "RunPrd" ("runId", path, name, text, "prdId", version)
      SELECT ${run.id}, ${path}, ${prd.name}, ${text}, id, version FROM prd
    ), added AS (
      INSERT INTO "PrdVersion" ("prdId", number, text, summary, "isFromRun", "authorName", "createdAt")
      SELECT id, version, ${text}, ${`Read from the file for the run ${run.name}`}, true, ${actor.name}, ${now} FROM prd
      ON CONFLICT DO NOTHING
      RETURNING "prdId", number
    )
    SELECT replaced.number, replaced."authorName" FROM added JOIN "PrdVersion" AS replaced
      ON replaced."prdId" = added."prdId" AND replaced.number = added.number - 1 AND NOT replaced."isFromRun"`;
}

/** Gives a new run its PRDs. A file that differs from the stored PRD becomes the next version of it. */
export async function attachPrds(tx: Transaction, actor: Actor, run: NewRun, prds: ReadPrd[]): Promise<void> {
  for (const file of prds) {
    const { path, text, prd, stored } = file;
    if (stored) {
      await tx.runPrd.createMany({ data: { runId: run.id, path, text, name: prd.name, ...stored } });
      continue;
    }
    const [replaced] = await storeFile(tx, actor, run, file);
    if (file.link) await linkPrd(tx, { projectId: run.projectId, identity: identityOf(path, prd.name) }, file.link);
    if (!replaced) continue;
    const notice = `${path} differs from version ${replaced.number}, which ${replaced.authorName} saved on the server. The run uses the file, and that version stays in the PRD's history.`;
    await tx.run.updateMany({ where: { id: run.id }, data: { notices: { push: notice } } });
  }
}
