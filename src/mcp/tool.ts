import type { TRPCClient } from "@trpc/client";
import { z } from "zod";
import { UserError } from "@/core/errors";
import type { PrdFile } from "@/core/prd/types";
import { listSome } from "@/core/text";
import type { RunSummary } from "@/protocol/views";
import type { AppRouter } from "@/server/router";

export type Api = TRPCClient<AppRouter>;

/** What a tool works with: the API as its caller may use it, and on stdio the repository that it was started in. */
export interface Place {
  api: Api;
  checkout?: {
    findProjectId(): Promise<string | undefined>;
    /** Makes or finds its project, and sends it HEAD. */
    send(): Promise<{ projectId: string; base: string }>;
    /** As it is on disk. Without a path, the one in the usual places. */
    readPrd(path: string | undefined): Promise<PrdFile>;
    /** Brings the run's branch in, and says where it is. */
    fetch(run: RunSummary): Promise<string>;
  };
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Input;
  isReadOnly?: boolean;
  /** Text is passed on as it is, anything else as JSON. */
  run(place: Place, input: z.output<Input>): Promise<string | object>;
}

export const defineTool = <Input extends z.ZodObject>(tool: Tool<Input>): Tool<Input> => tool;

export const inProject = z.object({
  project: z.string().optional().describe("A project's name or id. Left out: this repository's, or the only one"),
});

export const ofRun = z.object({ run: z.string().describe("A run's id or name") });
export const story = z.string().describe("A story's id");

export async function findProjectId({ api, checkout }: Place, project: string | undefined): Promise<string> {
  const own = project === undefined ? await checkout?.findProjectId() : undefined;
  if (own) return own;
  if (project === undefined && checkout) throw new UserError("not_found", "This repository has had no run yet.");
  const all = await api.project.list.query();
  const [found, other] = all.filter(({ id, name }) => project === undefined || id === project || name === project);
  if (found && !other) return found.id;
  const known = listSome(
    all.map(({ id, name }) => `${name} (${id})`),
    20,
  );
  throw new UserError("bad_input", `Set "project" to one of: ${known || "there is none yet"}.`);
}

/** Where a new run starts: at the checkout's HEAD, or on the named project's default branch. */
export async function findOrigin(place: Place, project: string | undefined) {
  if (project === undefined && place.checkout) return place.checkout.send();
  return { projectId: await findProjectId(place, project) };
}
