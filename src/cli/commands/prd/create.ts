import { existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { pluralise } from "@/core/format";
import { chatPath } from "@/core/page-paths";
import { slug } from "@/core/run-branch";
import { SKILL_FILE } from "@/core/writing/skill";
import { holdChat } from "../../conversation/prd-chat";
import { readLine } from "../../conversation/read-answer";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { openRepository } from "../../git/repository";
import { canAsk } from "../../output/ask";
import { stepLines } from "../../output/next-steps";
import { stderr, stdout } from "../../output/terminal";
import type { CreateFlags } from "../../program/writing-commands";
import { readTextFile } from "../../read-file";
import { prepareTrial } from "../../run/prepare-trial";

/** One that is on this disk is sent as it is there. Any other name is for the server to find in the repository. */
function readSkillFolder(name: string | undefined) {
  const path = name && (basename(name) === SKILL_FILE ? name : join(name, SKILL_FILE));
  return path && existsSync(path) ? { path, text: readTextFile(path) } : undefined;
}

const namesFile = (output: string) => /\.(md|json)$/i.test(output);

function refuseBadOutput(output: string, force: boolean | undefined): void {
  const found = statSync(output, { throwIfNoEntry: false });
  if (!found) return;
  if (found.isDirectory() === namesFile(output)) throw badInput("--output is a folder, or a .md or .json file.");
  if (namesFile(output) && !force) throw badInput(`${output} exists. --force replaces it.`);
}

function chooseFile(output: string, name: string): string {
  if (namesFile(output)) return output;
  for (let number = 1; ; number++) {
    const path = join(output, `prd-${slug(name)}${number > 1 ? `-${number}` : ""}.md`);
    if (!existsSync(path)) return path;
  }
}

export default async function createPrd(words: string[], flags: CreateFlags) {
  const { root } = await openRepository();
  const output = flags.output ?? relative(".", join(root, "tasks"));
  refuseBadOutput(output, flags.force);
  const skill = readSkillFolder(flags.prdSkill);
  if (!canAsk())
    throw badInput("A chat needs a terminal. The dashboard has one too: Write a PRD, on a project's page.");
  const { server, input } = await prepareTrial(flags);
  const { api } = server;

  let idea: string | null = words.join(" ").trim();
  if (!idea) {
    stderr.line(["bold", "What do you want to build? "], ["dim", "Tab completes @file."]);
    const source = { projectId: input.projectId, commit: input.base };
    idea = await readLine((typed) => api.conversation.projectPaths.query({ ...source, typed }));
  }
  if (!idea) return EXIT.notCompleted;
  const settings = { ...input.settings, prdSkill: skill ? undefined : flags.prdSkill };
  const detail = await api.writing.start.mutate({ ...input, settings, idea, skill });
  const run = detail.run.id;
  const address = server.url + chatPath(run);
  stderr.line(["dim", `This chat is also at ${address}`]);

  const prdId = await holdChat(server, detail, async ({ name }, messageCount) => {
    const inRepository = relative(realpathSync(root), resolve(chooseFile(output, name)));
    const isOutside = inRepository.startsWith("..") || isAbsolute(inRepository);
    await api.writing.accept.mutate({ run, messageCount, path: isOutside ? basename(inRepository) : inRepository });
  });
  if (prdId === null) {
    stderr.line(`No PRD was written. The chat and its draft are kept at ${address}`);
    return EXIT.notCompleted;
  }
  const prd = await api.prd.get.query({ prdId });
  const file = chooseFile(output, prd.name);
  const format = /\.json$/i.test(file) ? "json" : "markdown";
  // It may have been accepted in a browser, in the other format.
  const isSame = /\.json$/i.test(prd.path) === (format === "json");
  const { text } = isSame ? prd : await api.prd.export.query({ prdId, to: format });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: flags.force ? "w" : "wx" });
  stdout.lines([
    [`Wrote ${file}, with ${pluralise(prd.stories.length, "story")}.`],
    ...stepLines([[["run", "--prd", file], "build it"]]),
  ]);
  return EXIT.ok;
}
