import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { UserError } from "@/core/errors";
import { applyChanges } from "@/core/prd/edit/apply";
import { addStory } from "@/core/prd/edit/first-story";
import { parsePrd } from "@/core/prd/parse";
import { findRepository } from "../git/repository";
import { readTextFile } from "../read-file";
import { findPrd, searchPrd } from "../run/prds";
import { type Place, withOwnStatus } from "./place";

export async function openFile(named: string | undefined, mayCreate: boolean): Promise<Place> {
  const root = (await findRepository())?.root ?? process.cwd();
  const path = named ?? (await (mayCreate ? searchPrd(root) : findPrd(root))) ?? relative(".", join(root, "prd.json"));
  const load = () => (mayCreate && !existsSync(path) ? "" : readTextFile(path));
  const file = { path, text: load() };
  return {
    name: path,
    read: () => parsePrd(file).stories.map(withOwnStatus),
    async change(changes) {
      const [first] = changes;
      const { text, prd } =
        first?.type === "add" ? addStory(file, basename(root), first.story) : applyChanges(file, changes);
      // A person may have been answering questions for a long time.
      if (load() !== file.text) throw new UserError("conflict", `${path} has changed meanwhile, so nothing was saved.`);
      mkdirSync(dirname(path), { recursive: true });
      if (text !== file.text) writeFileSync(path, text);
      return prd.stories.map(withOwnStatus);
    },
  };
}
