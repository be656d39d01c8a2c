import { messageOf } from "@/core/errors";
import { createApi } from "../connection/api";
import { findRemote, LOCAL, type Remote, readRemotes, writeRemotes } from "../connection/remotes";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { table } from "../output/table";
import { stderr, stdout } from "../output/terminal";

const PATIENCE_MS = 15_000;

export async function list({ json }: { json?: boolean }) {
  const { current, remotes } = readRemotes();
  const rows = [{ alias: LOCAL, url: null }, ...remotes].map(({ alias, url }) => ({
    alias,
    url,
    current: alias === current,
  }));
  if (json) stdout.json({ remotes: rows });
  else stdout.lines(table(rows.map((row) => [row.current ? "*" : "", row.alias, row.url ?? "this machine's server"])));
  return EXIT.ok;
}

async function probe(remote: Remote) {
  const { alias, url } = remote;
  try {
    const { name, email, grants } = await createApi(remote, PATIENCE_MS).account.me.query();
    return { alias, url, ok: true, detail: `signed in as ${name} (${email}), scope ${grants.scope}` };
  } catch (error) {
    return { alias, url, ok: false, detail: messageOf(error) };
  }
}

export async function test(alias: string | undefined, { json }: { json?: boolean }) {
  const saved = readRemotes();
  const remotes = alias === undefined ? saved.remotes : [findRemote(saved, alias)];
  if (remotes.length === 0) throw badInput("There are no remotes. Add one with `ralph-fleet login URL`.");
  const results = await Promise.all(remotes.map(probe));
  if (json) stdout.json({ remotes: results });
  else
    stdout.lines(
      table(results.map((each) => [each.ok ? ["green", "ok"] : ["red", "failed"], each.alias, each.detail])),
    );
  return results.every(({ ok }) => ok) ? EXIT.ok : EXIT.notCompleted;
}

export async function use(alias: string) {
  const saved = readRemotes();
  const where = alias === LOCAL ? "this machine's server" : findRemote(saved, alias).url;
  writeRemotes({ ...saved, current: alias });
  stdout.line(`Commands now go to ${where}.`);
  return EXIT.ok;
}

export async function remove(alias: string) {
  const saved = readRemotes();
  const remote = findRemote(saved, alias);
  const remotes = saved.remotes.filter((each) => each !== remote);
  writeRemotes({ current: saved.current === alias ? LOCAL : saved.current, remotes });
  try {
    await createApi(remote, PATIENCE_MS).token.revokeCurrent.mutate();
    stdout.line(`Removed ${alias}, and revoked its token.`);
  } catch (error) {
    stdout.line(`Removed ${alias}.`);
    const advice = `If it is still listed at ${remote.url}/account, revoke it there.`;
    stderr.line(["yellow", "warning: "], `Its token was not revoked: ${messageOf(error)} ${advice}`);
  }
  return EXIT.ok;
}
