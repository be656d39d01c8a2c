import { describeRoute } from "@/core/profiles/route";
import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { stdout } from "../../output/terminal";
import { chooseOrAddProject } from "../../project/find-or-add";
import { control } from "../../run/control";

interface Flags {
  model?: string;
  server?: boolean;
  project?: string;
  run?: string;
  story?: string;
  step?: string;
}

export default async function set(profile: string, { model, story, step, ...flags }: Flags) {
  const part = story ?? step;
  if (flags.run !== undefined) {
    return control(flags.run, {}, async ({ api }, run) => [
      await (part === undefined
        ? api.run.adjust.mutate({ run, settings: { profile, model } })
        : api.profile.assign.mutate({ run, profile, name: part, to: story === undefined ? "step" : "story" })),
      `${part ?? "The run"} uses ${profile} from its next iteration.`,
    ]);
  }
  if (part !== undefined) throw badInput("--story and --step need --run.");
  const server = await connect();
  const { api } = server;
  // Refuses a name that is neither a profile nor an agent, before anything is stored.
  const chosen = await api.profile.current.query({ settings: { profile, model } });
  const unset = ["agent", "agentCommand", "model", "ladder"] as const;
  const patch = { set: { profile, model }, unset: [...unset] };
  const project = flags.server ? null : await chooseOrAddProject(server, flags.project);
  await (project
    ? api.settings.changeProject.mutate({ projectId: project.id, ...patch })
    : api.settings.changeServer.mutate(patch));
  stdout.line(`New runs ${project ? `of ${project.name}` : "on this server"} use ${describeRoute(chosen)}.`);
  const own = (await api.profile.list.query()).filter(({ name }) => name === profile);
  if (own.length > 0 && !own.some(({ isShared }) => isShared))
    stdout.line(["yellow", "Note: "], "That profile is private, so others' runs are refused until it is shared.");
  return EXIT.ok;
}
