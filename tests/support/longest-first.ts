import { BaseSequencer, type TestSpecification } from "vitest/node";

const SLOW_FOLDERS = ["package", "e2e", "chaos", "browser"];

function rankOf({ moduleId }: TestSpecification): number {
  const index = SLOW_FOLDERS.findIndex((folder) => moduleId.includes(`/tests/${folder}/`));
  return index < 0 ? SLOW_FOLDERS.length : index;
}

/** In a fresh clone vitest goes by a file's size, and the slowest files are short. They would run last, and alone. */
export default class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
