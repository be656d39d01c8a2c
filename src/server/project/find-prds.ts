import picomatch from "picomatch";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { USUAL_PRD_PATHS } from "@/core/prd/locations";
import { parsePrd } from "@/core/prd/parse";
import type { SettingsLayer } from "@/core/settings";
import { fromJson } from "../engine/rows";
import { fetchDefaultBranch } from "../hub/remote";
import { defineOperation } from "../operation";
import { findProject } from "./find";
import { remoteOf } from "./remote-of";

const MAX_FILES = 50;

/** The PRDs that the default branch holds in the usual places. A file there that is no PRD is left out. */
export const findPrds = defineOperation({
  permission: "run:start",
  input: z.object({ projectId: z.string() }),
  async run({ db, hubs, vault }, { projectId }) {
    const project = await findProject(db, projectId);
    const hub = await hubs.open(project.id);
    const { commit } = await fetchDefaultBranch(hub, remoteOf({ db, vault }, project), project.defaultBranch);
    const tree = await hub.treeOf(commit);
    const files = (await hub.git(["ls-tree", "-r", "-z", "--name-only", tree]))
      .split("\0")
      .filter((path) => /\.(jsonl?|md)$/.test(path));
    const { prdPath } = fromJson<SettingsLayer>(project.settings);
    const paths = new Set([
      ...files.filter((path) => path === prdPath),
      ...[...USUAL_PRD_PATHS, "**/prd.json"].flatMap((glob) => {
        const matches = picomatch(glob, { dot: true });
        return files.filter((path) => matches(path));
      }),
    ]);
    const found = [];
    for (const path of [...paths].slice(0, MAX_FILES)) {
      try {
        const { name, stories } = parsePrd({ path, text: (await hub.readText(tree, path)) ?? "" });
        found.push({
          path,
          name,
          storyCount: stories.length,
          doneCount: stories.filter(({ passes }) => passes).length,
        });
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
    }
    return found;
  },
});
