import { createReadStream } from "node:fs";
import { mergeFiles } from "@/core/project/files";
import { isPlaceholder, type Secret, secretsOf } from "@/core/project/secrets";
import type { FileChange } from "@/core/proof/weakening";
import { needlesOf, redactText } from "@/core/secrets/redact";
import { lfsPath } from "@/node/lfs";
import { diffTrees } from "../hub/diff-trees";
import { gitExit } from "../hub/git";
import type { Hub } from "../hub/hub";
import { hasLfsObject, readPointer } from "../hub/lfs";
import { objectId } from "../hub/object-writer";
import { SUBMODULE_MODE } from "../hub/tree";
import { openVariables } from "./load";
import type { Session } from "./session";

interface Sought {
  name: string;
  needles: Buffer[];
}

function secretsOfRun(session: Session): Secret[] {
  const { loaded, vault, accounts } = session;
  // Also a project's value that the run has replaced.
  const variables = [
    ...loaded.projectVariables,
    ...openVariables(vault, loaded.row.sealedVariables),
    ...accounts.secrets(session),
  ];
  return secretsOf(variables, [...loaded.projectFiles, ...loaded.runFiles]).filter(
    ({ value }) => !isPlaceholder(value),
  );
}

/** For many texts, as it opens the secrets once. */
export function redactorOf(session: Session): (text: string) => string {
  const values = secretsOfRun(session).map(({ value }) => value);
  return (text) => redactText(text, values);
}

export function redactSecrets(session: Session, text: string): string {
  return redactorOf(session)(text);
}

/** A file's content in pieces, whatever its size. For an LFS pointer, what it points to. */
async function* readContent(hub: Hub, id: string): AsyncIterable<Buffer> {
  const content = await hub.readBlob(id);
  const oid = readPointer(content);
  if (oid && hasLfsObject(hub, oid)) yield* createReadStream(lfsPath(hub.gitDir, oid));
  else if (content) yield content;
  else {
    const child = hub.spawn(["cat-file", "blob", id]);
    const exit = gitExit(child);
    exit.catch(() => {});
    yield* child.stdout;
    await exit;
  }
}

/** `side` is one side of a FileChange. */
async function findIn(hub: Hub, side: string | null, sought: Sought[]): Promise<Sought[]> {
  const [mode, id] = side?.split(" ") ?? [];
  if (!id || mode === SUBMODULE_MODE || sought.length === 0) return [];
  const overlap = sought.reduce((most, { needles }) => Math.max(most, ...needles.map(({ length }) => length)), 0);
  const found = new Set<Sought>();
  let held: Buffer = Buffer.alloc(0);
  for await (const piece of readContent(hub, id)) {
    const bytes = held.length > 0 ? Buffer.concat([held, piece]) : piece;
    for (const secret of sought) if (secret.needles.some((needle) => bytes.includes(needle))) found.add(secret);
    held = bytes.subarray(-overlap);
  }
  return [...found];
}

async function findAdded(hub: Hub, { path, before, after }: FileChange, sought: Sought[]): Promise<string[]> {
  const inName = before
    ? []
    : sought.filter(({ needles }) => needles.some((needle) => Buffer.from(path).includes(needle)));
  const held = await findIn(hub, after, sought);
  // What the file had already is not this change's doing, and no agent could mend its history.
  const old = await findIn(hub, before, held);
  return [...new Set([...inName, ...held.filter((secret) => !old.includes(secret))].map(({ name }) => name))];
}

/** Sentences on the secrets that the tree `after` adds. They name each secret, and never show it. */
export async function findLeaks(session: Session, before: string, after: string): Promise<string[]> {
  const { hub, loaded } = session;
  const files = mergeFiles(loaded.projectFiles, loaded.runFiles);
  const sought = secretsOfRun(session)
    .map(({ name, value }) => ({ name, needles: needlesOf([value]) }))
    .filter(({ needles }) => needles.length > 0);
  if (sought.length + files.length === 0) return [];
  const originals = new Map(
    files.flatMap(({ path, base64 }) => (base64 ? [[objectId("blob", Buffer.from(base64, "base64")), path]] : [])),
  );
  const leaks: string[] = [];
  for (const change of await diffTrees(hub, before, after)) {
    if (!change.after) continue;
    const { path } = change;
    const original = originals.get(change.after.slice(-40));
    if (files.some((file) => file.path === path)) leaks.push(`${path} is a secret file`);
    else if (original) leaks.push(`${path} is a copy of the secret file ${original}`);
    else leaks.push(...(await findAdded(hub, change, sought)).map((name) => `${path} holds the secret ${name}`));
  }
  return leaks.map((leak) => redactSecrets(session, leak));
}
