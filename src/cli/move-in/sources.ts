import { homedir } from "node:os";
import { join } from "node:path";
import { glob } from "tinyglobby";
import { PERSONAL_PLACES, REPOSITORY_PLACES } from "@/core/move-in/places";
import { record } from "@/core/move-in/recorded-source";
import { surveyPerson, surveyRepository } from "@/core/move-in/survey";
import type { Source, Takeover } from "@/core/move-in/takeover";
import { readTextFile } from "../read-file";
import { readInside } from "../read-inside";

const list = async (cwd: string, places: string[]) =>
  (await glob(places, { cwd, dot: true, expandDirectories: false, ignore: ["node_modules/**", ".git/**"] })).sort();

/** Only the files that a survey reads are sent. It also names those that could not be read here. */
async function gather(found: Source, survey: (source: Source) => Promise<Takeover>) {
  const unreadable = new Map<string, string>();
  const { source, recording } = record({
    paths: found.paths,
    read: (path) =>
      found.read(path).catch((error: Error) => {
        unreadable.set(path, error.message);
        return null;
      }),
  });
  await survey(source);
  return { recording, unreadable: [...unreadable].map(([place, reason]) => ({ place, reason })) };
}

/** As it is on disk, since the other tools' files are often not committed. */
export async function readCheckout(root: string) {
  const read = async (path: string) => readInside(root, path);
  return gather({ paths: await list(root, REPOSITORY_PLACES), read }, surveyRepository);
}

/** Where each tool itself looks. */
export async function readConfigFolders() {
  const folders: Record<string, string> = {
    ralph: process.env.RALPH_CONFIG_HOME || join(homedir(), ".config", "ralph"),
    "ralph-tui": join(homedir(), ".config", "ralph-tui"),
  };
  const files = new Map<string, string>();
  for (const [tool, places] of Object.entries(PERSONAL_PLACES)) {
    const folder = folders[tool] ?? "";
    for (const path of await list(folder, places)) files.set(`${tool}/${path}`, join(folder, path));
  }
  async function read(path: string) {
    const file = files.get(path);
    return file === undefined ? null : readTextFile(file);
  }
  return gather({ paths: [...files.keys()], read }, surveyPerson);
}
