import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { buildCommit } from "@/server/hub/commit-builder";
import { diffTrees } from "@/server/hub/diff-trees";
import { Hub } from "@/server/hub/hub";
import { Hubs } from "@/server/hub/hubs";
import { readLooseUpdate } from "@/server/hub/loose-update";
import { mergeWork } from "@/server/hub/merge";
import { objectId } from "@/server/hub/object-writer";
import { git, makeRepository, temporaryFolder, writeFiles } from "../support";

// Names that sort differently as files and as folders, and some that are not ASCII.
const folders = fc.array(fc.constantFrom("a", "a-b", "é", "with space"), { maxLength: 2 });
const paths = fc
  .tuple(folders, fc.constantFrom("a.txt", "a0", "界", "B"))
  .map(([parents, name]) => [...parents, name].join("/"));
const edits = fc.dictionary(paths, fc.option(fc.string(), { nil: undefined }), { maxKeys: 6 });

test("the hub builds the same trees as git does, and finds the same changes", async () => {
  const repository = makeRepository({ "a/a.txt": "first" });
  const hub = new Hub(join(repository, ".git"));
  onTestFinished(() => hub.close());
  const agrees = async (changes) => {
    const parent = git(repository, "rev-parse", "HEAD");
    const before = await hub.treeOf(parent);
    const commit = await buildCommit(hub, {
      tree: before,
      edits: new Map(Object.entries(changes)),
      parent,
      message: "Edit",
    });
    const after = await hub.treeOf(commit);
    git(repository, "fsck", "--strict", "--no-dangling");

    for (const [path, text] of Object.entries(changes)) {
      if (text === undefined) rmSync(join(repository, path), { force: true });
      else writeFiles(repository, { [path]: text });
      expect(await hub.readText(after, path)).toBe(text ?? null);
    }
    git(repository, "add", "--all");
    git(repository, "commit", "--allow-empty", "--message=Edit");
    expect(after).toBe(git(repository, "rev-parse", "HEAD^{tree}"));
    const changed = git(repository, "diff", "--name-only", "--no-renames", "-z", before, after)
      .split("\0")
      .filter(Boolean);
    expect((await diffTrees(hub, before, after)).map(({ path }) => path).sort()).toEqual(changed.sort());
  };
  await fc.assert(fc.asyncProperty(edits, agrees), { seed: 1, numRuns: 30, endOnFailure: true });
});

test("the hub's merge gives what git's does", async () => {
  const repository = makeRepository({ "a/a.txt": "first", "a/a/B": "second", "é/a0": "third", B: "fourth" });
  const hub = new Hub(join(repository, ".git"));
  onTestFinished(() => hub.close());
  const base = git(repository, "rev-parse", "HEAD");
  const commitOf = (tree, changes) =>
    buildCommit(hub, { tree, edits: new Map(changes), parent: base, message: "Edit" });
  const agrees = async (...sides) => {
    const [ours, theirs] = await Promise.all(
      sides.map(async (side) => commitOf(await hub.treeOf(base), Object.entries(side))),
    );
    const { tree, edits: merged, conflicts } = await mergeWork(hub, ours, { base, commit: theirs });
    const byGit = () => git(repository, "merge-tree", "--write-tree", ours, theirs);
    if (conflicts.length > 0) expect(byGit).toThrow();
    else expect(await hub.treeOf(await commitOf(tree, merged))).toBe(byGit());
  };
  await fc.assert(fc.asyncProperty(edits, edits, agrees), { seed: 2, numRuns: 150, endOnFailure: true });
});

test("a loose update holds each object that git would send, and gives way to a pack once one is packed", async () => {
  const repository = makeRepository({ "a/a.txt": "first" });
  const hub = new Hub(join(repository, ".git"));
  onTestFinished(() => hub.close());
  let head = git(repository, "rev-parse", "HEAD");
  const root = head;
  const agrees = async (landings) => {
    const have = head;
    for (const changes of landings) {
      const tree = await hub.treeOf(head);
      head = await buildCommit(hub, { tree, edits: new Map(Object.entries(changes)), parent: head, message: "Edit" });
    }
    const needed = git(repository, "rev-list", "--objects", "--no-object-names", head, `^${have}`).split("\n");
    expect(Object.keys(await readLooseUpdate(hub, [head, head], [have]))).toEqual(expect.arrayContaining(needed));
  };
  await fc.assert(fc.asyncProperty(fc.array(edits, { minLength: 1, maxLength: 3 }), agrees), { seed: 3, numRuns: 20 });
  const [parent] = (await hub.commit(head)).parents;
  expect(await readLooseUpdate(hub, [root], [head])).toBeNull();
  expect(await readLooseUpdate(hub, [head], [])).toBeNull();
  git(repository, "repack", "-d", "--geometric=2");
  expect(await readLooseUpdate(hub, [head], [parent])).toBeNull();
});

test("a repack keeps the objects that no ref reaches", async () => {
  const repository = makeRepository({ "a.txt": "first" });
  const hub = new Hub(join(repository, ".git"));
  onTestFinished(() => hub.close());
  const parent = git(repository, "rev-parse", "HEAD");
  const texts = Array.from({ length: 2_000 }, (_, index) => `${index}`)
    .filter((text) => objectId("blob", Buffer.from(text)).startsWith("17"))
    .slice(0, 3);
  const files = new Map(texts.map((text) => [`${text}.txt`, text]));
  const commit = await buildCommit(hub, { tree: await hub.treeOf(parent), edits: files, parent, message: "Unlanded" });
  await hub.repackIfDue();
  expect(existsSync(join(repository, ".git/objects/17"))).toBe(false);
  expect(texts.map((text) => git(repository, "show", `${commit}:${text}.txt`))).toEqual(texts);
  // Its folder has gone with the repack.
  await buildCommit(hub, { tree: await hub.treeOf(parent), edits: files, parent, message: "Again" });
  git(repository, "fsck", "--no-dangling");
});

test("what a killed repack leaves is removed at the next start", async () => {
  const folder = temporaryFolder("hubs");
  const packs = join((await new Hubs(folder).open("shop")).gitDir, "objects/pack");
  writeFiles(packs, { tmp_pack_a1b2c3: "PACK", ".tmp-7-pack-1.pack": "PACK", "pack-2.pack": "PACK" });
  await new Hubs(folder).open("shop");
  expect(readdirSync(packs)).toEqual(["pack-2.pack"]);
});
