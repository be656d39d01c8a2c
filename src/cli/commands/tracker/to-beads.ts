import { pluralise } from "@/core/format";
import type { Prd } from "@/core/prd/types";
import { addPrd } from "@/node/beads/add-prd";
import { openBeads } from "@/node/beads/store";
import { badInput } from "../../failures";
import { openRepository } from "../../git/repository";
import { stepLines } from "../../output/next-steps";
import { stderr, stdout } from "../../output/terminal";

/** Only the epic's id goes to stdout, for `run --epic "$(…)"`. */
export async function convertToBeads(prd: Prd, labels: string[]): Promise<void> {
  const store = openBeads((await openRepository()).path);
  if (!store) throw badInput("This repository has no .beads folder. Make one with `bd init` or `br init`.");
  const epic = await addPrd(store, prd, labels);
  stderr.lines([
    [`Made an epic with ${pluralise(prd.stories.length, "task")}, through ${store.name}.`],
    ...stepLines([[["run", "--epic", epic], "work through it"]]),
  ]);
  stdout.line(epic);
}
