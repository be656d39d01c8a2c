import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { createProgram } from "@/cli/program/program";
import { makeRepository, temporaryFolder } from "../../tests/support";
import { type Case, type Inputs, pathOf, requireCovered, type Scene, unique } from "./scene";
import * as things from "./things";

const names = (text: string) => text.split(/,\s*/);

export const UNTIMED_COMMANDS = {
  "it lasts as long as its work, or until it is ended": names(`run, resume, restart, follow-up, retry, revert, redo,
    test, shell, prd create, serve, worker, mcp, backup, restore`),
  "it uses up an agent's iteration, or needs a worker": names(`allow, answer, approve, reject, takeover, handback,
    worker remove, agent share-login, doctor`),
  "it needs a forge, a tracker or a receiver": names(`forge connect, forge disconnect, tracker refresh, notify test,
    delivery retry`),
  "it waits for an editor or a browser": names("workflow edit, progress edit, login"),
  "it changes only files of this machine": names(`init, service install server, service install worker,
    skills install, mcp install, remote test, remote use, remote remove`),
  "it needs files of another tool, or of a workflow's run": names("import, config accept, step, checklist apply"),
};

function fileWith(name: string, text: string): string {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, text);
  return path;
}

const each = (list: string, args: Inputs<string[]>[string]) =>
  Object.fromEntries(names(list).map((name) => [name, args]));
const inProject = ({ projectId }: Scene, ...args: string[]) => [...args, "--project", projectId];
const inNewProject = async (scene: Scene, ...args: string[]) => [
  ...args,
  "--project",
  (await things.newProject(scene)).id,
];
const inNewRun = async ({ newRun }: Scene, ...args: string[]) => [...args, "--run", await newRun()];

const COMMANDS: Inputs<string[]> = {
  ...each(
    `list, status, audit, workflow list, checklist list, notify list, config show, config path, project list, agent list,
    agent current, worker list, worker token list, skills list, remote list, user list`,
    () => [],
  ),
  ...each(
    `tracker list, tracker start-label, progress show, template show, forge show, trigger list, delivery list, budget`,
    (scene) => inProject(scene),
  ),
  ...each("pause, stop", async ({ newRun }) => [await newRun()]),
  ...each("skip, done", async ({ newRun }) => [await newRun(), "US-1"]),
  ...each("story done, story reset, story delete", (scene) => inNewRun(scene, "US-1")),
  ...each("trigger fire, trigger pause, trigger resume, trigger remove", async (scene) =>
    inProject(scene, (await things.newTrigger(scene)).name),
  ),
  ...each("project archive, project unarchive", (scene) => inNewProject(scene)),
  ...each("worker drain, worker pause, worker resume", async (scene) => [await things.workerOf(scene)]),
  ...each("worker token limit, worker token rotate, worker token revoke", async (scene) => [
    await things.newWorkerToken(scene),
  ]),
  ...each("user reset, user deactivate, user reactivate, user recover", () => [things.OTHER_PERSON]),
  "status, of a run": ({ run }) => [run],
  "audit, search": ({ run }) => ["--search", run],
  diff: ({ run }) => [run],
  logs: ({ run }) => [run],
  fetch: ({ run }) => [run],
  steer: async ({ newRun }) => [await newRun(), "Keep it short"],
  "workflow show": () => ["pdd"],
  "workflow save": () => [fileWith("workflow.yaml", things.workflowText()), "--server"],
  "workflow remove": async (scene) => [await things.newWorkflow(scene, {}), "--server"],
  "story list": ({ run }) => ["--run", run],
  "story add": (scene) => inNewRun(scene, "--title", "One more"),
  "story edit": (scene) => inNewRun(scene, "US-1", "--title", "Another"),
  "template edit": (scene) => inProject(scene, "--file", fileWith("prompt.hbs", `Work. ${unique()}`)),
  "template render": (scene) => inProject(scene, "US-1", "--prd", "prd-3.json"),
  "trigger add": (scene) => inProject(scene, unique(), "--prd", "prd-3.json"),
  async "notify add"(scene) {
    await things.newChannel(scene);
    return inProject(scene, "webhook", things.channelInput(scene).address, "--name", unique(), "--on", "budget");
  },
  "notify remove": async (scene) => [(await things.newChannel(scene)).name],
  "config set": () => ["maxIterations", "500", "--scope", "server"],
  "config unset": () => ["maxIterations", "--scope", "server"],
  "project rename": (scene) => inNewProject(scene, unique()),
  "project move": (scene) => inNewProject(scene, makeRepository()),
  "project delete": (scene) => inNewProject(scene, "--yes"),
  "agent set": (scene) => inNewProject(scene, "claude"),
  "agent add-profile": () => [unique(), "--agent", "claude"],
  "agent add-credential": () => [unique(), "--agent", "claude"],
  "worker token create": () => [unique()],
  "prd convert": () => ["prd-9.json", "--to", "markdown"],
  "user invite": () => [things.newEmail()],
  "user role": ({ projectId }) => [things.OTHER_PERSON, projectId, "viewer"],
};

function listCommands(parent: Command, before = ""): string[] {
  return parent.commands.flatMap((command) => {
    const name = before + command.name();
    return command.commands.length > 0 ? listCommands(command, `${name} `) : name;
  });
}

/** From the start of the process to its end, in a checkout of the busiest project. */
export function commandCases(): Case[] {
  requireCovered(listCommands(createProgram()), COMMANDS, UNTIMED_COMMANDS);
  return Object.entries(COMMANDS).map(([name, argumentsFor]) => ({
    group: "command",
    name,
    roles: ["admin"],
    async prepare(scene) {
      const args = [...pathOf(name).split(" "), ...(await argumentsFor(scene))];
      return async () => {
        // Only `agent add-credential` reads its input.
        const { code, stderr } = await scene.server.cli(args, {
          cwd: scene.repository,
          input: `not-a-key-${unique()}`,
        });
        if (code !== 0) throw new Error(`It exited with ${code}: ${stderr}`);
      };
    },
  }));
}
