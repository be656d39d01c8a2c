import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DONE, startRun } from "../browser/run-fixtures/runs";
import { requireProgram, startServer } from "../support";

const WORK = String.raw`
mv before.txt 'after "é".txt'
rm gone.txt
chmod +x tool.sh
printf 'one\r\n2\r\n' > crlf.txt
printf '\0\1' > data.bin
seq 6000 > long.txt
seq -f 'z%.0f' 1000 | xargs touch
printf '\033[31mRed\033[0m alert (a+b)\n'
seq -f 'row %.0f' 450
echo '${DONE}'`;

describe.skipIf(!requireProgram("bwrap"))("what the run pages read", () => {
  let server = null;
  let run = null;
  let jobId = null;
  let listing = null;
  const fileAt = (path) => listing.files.find((file) => file.path === path);
  const diffOf = ({ before, after }) => server.api.diff.file.query({ run: run.id, before, after });
  const get = (path, token = server.token) =>
    fetch(server.url + path, { headers: { authorization: `Bearer ${token}` } });

  beforeAll(async () => {
    server = await startServer();
    run = await startRun(server, {
      stories: [{ id: "A", title: "Change all sorts" }],
      files: { "before.txt": "the same words\n", "gone.txt": "bye", "tool.sh": "true\n", "crlf.txt": "one\r\ntwo\r\n" },
      settings: { agentCommand: WORK, checks: [{ command: "echo '<p>' > 'a\"b.html'", keep: ["*.html"] }] },
    });
    const { stories } = await run.reaches("completed");
    jobId = await run.firstIteration("A");
    listing = await server.api.diff.files.query({ run: run.id, to: stories[0].commit });
  });
  afterAll(() => server?.stop());

  test("lists renamed, deleted, binary and executable files, up to a limit", () => {
    expect(fileAt('after "é".txt')).toMatchObject({ status: "renamed", oldPath: "before.txt", added: 0 });
    expect(fileAt("gone.txt")).toMatchObject({ status: "deleted", after: null, removed: 1 });
    expect(fileAt("data.bin")).toMatchObject({ status: "added", kind: "binary" });
    expect(fileAt("tool.sh").modeChange).toBe("100644 → 100755");
    expect(fileAt("long.txt").added).toBe(6000);
    expect(listing.files).toHaveLength(1000);
    expect(listing.fileCount).toBeGreaterThan(1005);
  });

  test("gives a file's hunks, and says when it cut them", async () => {
    expect(await diffOf(fileAt("crlf.txt"))).toMatchObject({ cut: false, hunks: [{ lines: [" one", "-two", "+2"] }] });
    expect((await diffOf(fileAt("gone.txt"))).hunks[0].lines).toEqual(["-bye"]);
    const long = await diffOf(fileAt("long.txt"));
    expect([long.cut, long.hunks[0].lines.at(-1)]).toEqual([true, "+5000"]);
  });

  test("refuses what is not an object of the project", async () => {
    await expect(server.api.diff.files.query({ run: run.id, to: "a".repeat(40) })).rejects.toThrow("has no commit");
    await expect(server.api.diff.files.query({ run: run.id, to: "--output=x" })).rejects.toThrow("full commit id");
    await expect(diffOf({ before: null, after: (await run.read()).run.head })).rejects.toThrow("has no blob");
  });

  test("searches for the words as they read, in any case, a page at a time", async () => {
    const search = (query, cursor) => server.api.transcript.search.query({ jobId, query, cursor });
    expect(await search("red ALERT (a+b)")).toEqual({ lines: [0], nextCursor: null });
    expect((await search("alert", 1)).lines).toEqual([]);
    expect((await search(".*")).lines).toEqual([]);
    const pages = [await search("row ")];
    while (pages.at(-1).nextCursor) pages.push(await search("row ", pages.at(-1).nextCursor));
    expect(pages.map(({ lines }) => lines.length)).toEqual([200, 200, 50]);
    expect(pages.flatMap(({ lines }) => lines)).toEqual(Array.from({ length: 450 }, (_, index) => index + 1));
  });

  test("sends downloads as attachments, and only to those who have signed in", async () => {
    const checks = (await server.api.evidence.story.query({ run: run.id, story: "A" })).jobs.at(-1);
    const kept = `/api/jobs/${checks.id}/evidence/${checks.checks[0].files[0].index}`;
    for (const path of [kept, `/api/jobs/${jobId}/log`, `/api/runs/${run.id}/bundle`]) {
      const { status, headers } = await get(path);
      expect([status, headers.get("content-type"), headers.get("x-content-type-options")]).toEqual([
        200,
        "application/octet-stream",
        "nosniff",
      ]);
      expect(headers.get("content-disposition")).toMatch(/^attachment; filename="[\w.-]+"$/);
      expect((await get(path, "wrong")).status).toBe(401);
    }
    expect((await get(`/api/jobs/${checks.id}/evidence/99`)).status).toBe(404);
    expect((await get("/api/jobs/nothing/log")).status).toBe(404);
  });
});
