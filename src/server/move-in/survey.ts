import picomatch from "picomatch";
import { z } from "zod";
import { repositoryPathSchema } from "@/core/checks";
import { describeTakeover } from "@/core/move-in/describe";
import { REPOSITORY_PLACES } from "@/core/move-in/places";
import { record, replay } from "@/core/move-in/recorded-source";
import { surveyRepository } from "@/core/move-in/survey";
import type { Source } from "@/core/move-in/takeover";
import type { SettingsLayer } from "@/core/settings";
import { storable } from "@/core/text";
import { sha256 } from "@/node/hash";
import { commitSchema } from "@/protocol/worker";
import type { Project } from "../database/generated/client";
import { fromJson } from "../engine/rows";
import { readUtf8 } from "../hub/encoded-text";
import { fetchDefaultBranch } from "../hub/remote";
import type { Context } from "../operation";
import { remoteOf } from "../project/remote-of";
import { dropFaultyTemplate } from "./template";

const MAX_FILES = 2_000;

export const recordingSchema = z.object({
  paths: z.array(repositoryPathSchema).max(MAX_FILES),
  files: z.array(z.object({ path: repositoryPathSchema, text: z.string().overwrite(storable) })).max(MAX_FILES),
});

export const surveyInput = z.object({
  projectId: z.string(),
  /** The files of a checkout, and the commit that it is at. Left out: the default branch. */
  checkout: recordingSchema.extend({ base: commitSchema.optional() }).optional(),
});
export type Checkout = z.output<typeof surveyInput>["checkout"];

async function defaultBranchOf({ db, hubs, vault }: Context, project: Project): Promise<Source> {
  const hub = await hubs.open(project.id);
  const { commit } = await fetchDefaultBranch(hub, remoteOf({ db, vault }, project), project.defaultBranch);
  const tree = await hub.treeOf(commit);
  const isKnownPlace = picomatch(REPOSITORY_PLACES, { dot: true });
  const all = (await hub.git(["ls-tree", "-r", "-z", "--name-only", tree])).split("\0");
  async function read(path: string) {
    const text = await readUtf8(hub, tree, path);
    return text && storable(text);
  }
  return { paths: all.filter((path) => path && isKnownPlace(path)).slice(0, MAX_FILES), read };
}

/** `digest` stands for the files, so that what is accepted is what was shown. */
export async function surveyProject(context: Context, project: Project, checkout: Checkout) {
  const { source, recording } = record(checkout ? replay(checkout) : await defaultBranchOf(context, project));
  const takeover = await surveyRepository(source);
  await dropFaultyTemplate(context.config, takeover);
  const digest = sha256(JSON.stringify(recording));
  return { takeover, view: { ...describeTakeover(takeover, fromJson<SettingsLayer>(project.settings)), digest } };
}
