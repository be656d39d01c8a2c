import { UserError } from "@/core/errors";
import { parsePrd } from "@/core/prd/parse";
import type { Tracker } from "./tracker";

/** Reads a file of the commit that a run starts from. */
export type ReadBase = (path: string) => Promise<string | null>;

/** It needs no telling: a story is marked in the very commit that lands it. */
export function prdFileTracker(readBase: ReadBase, { path, text: given }: { path: string; text?: string }): Tracker {
  return {
    async read() {
      const text = given ?? (await readBase(path));
      if (text === null) throw new UserError("bad_input", `The repository has no file ${path}.`);
      return { path, text, prd: parsePrd({ path, text }) };
    },
  };
}
