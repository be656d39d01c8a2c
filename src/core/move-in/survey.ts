import { posix } from "pathe";
import picomatch from "picomatch";
import { isPersonalSetting } from "../config/personal";
import { readProjectFile, withItsPrompt } from "../config/project-file";
import { PROJECT_FILE } from "../config/project-file-name";
import { entriesOf } from "../config/spelling";
import { parsePrd } from "../prd/parse";
import { parseWorkflow } from "../workflow/parse";
import { modeOfFile } from "../workflow/prompt-modes";
import { readFile, takeProgress } from "./files";
import { takeKylemclaren } from "./kylemclaren";
import { PRD_PLACES } from "./places";
import { takeRalphCli } from "./ralph-cli";
import { takeRalphTui } from "./ralph-tui";
import { takeRalphy } from "./ralphy";
import { type Source, Takeover } from "./takeover";
import { forOneStory, literal } from "./whole-prd-prompt";

const MAX_PRDS = 50;
const TUI_PROGRESS = ".ralph-tui/progress.md";

/** What ralph-cli writes into a person's folder by itself, under ids that are built in here. */
const SHIPPED_WORKFLOWS = ["bare", "dbv", "task-based", "pdd"];

async function takeProjectFile(takeover: Takeover, source: Source): Promise<void> {
  const file = await readFile(takeover, source, PROJECT_FILE);
  if (!file) return;
  await takeover.attempt(PROJECT_FILE, async () => {
    const text = await withItsPrompt(file.text, source.read);
    for (const [name, value] of entriesOf(readProjectFile(text))) takeover.set(name, value, PROJECT_FILE);
    takeover.projectFile = text;
  });
}

/** snarktank/ralph: a script with a PRD, a prompt and a progress file beside it. */
async function takeSnarktank(takeover: Takeover, source: Source): Promise<void> {
  for (const script of source.paths.filter((path) => posix.basename(path) === "ralph.sh")) {
    const beside = (name: string) => posix.join(posix.dirname(script), name);
    if (!source.paths.includes(beside("prd.json"))) continue;
    takeover.tools.add("snarktank/ralph");
    await takeProgress(takeover, source, beside("progress.txt"));
    for (const name of ["prompt.md", "CLAUDE.md"]) {
      const prompt = await readFile(takeover, source, beside(name));
      // A CLAUDE.md may as well be the project's own, which the agent reads by itself.
      if (prompt?.text.includes("prd.json"))
        takeover.useTemplate({ ...prompt, text: forOneStory(literal(prompt.text)) });
    }
  }
}

async function takePrds(takeover: Takeover, source: Source): Promise<void> {
  const { prdPath } = takeover.settings;
  const isPrd = picomatch(PRD_PLACES, { dot: true, ignore: "**/archive/**" });
  const paths = [...new Set([...(prdPath ? [prdPath] : []), ...source.paths.filter((path) => isPrd(path))])];
  for (const path of paths.slice(MAX_PRDS)) takeover.skip(path, `At most ${MAX_PRDS} PRDs are taken at once`);
  for (const path of paths.slice(0, MAX_PRDS)) {
    await takeover.attempt(path, async () => {
      const text = await source.read(path);
      if (text === null) return takeover.skip(path, "There is no such PRD yet");
      const { name, stories } = parsePrd({ path, text });
      const checks = new Set(stories.flatMap((story) => story.checks.map(({ command }) => command)));
      takeover.prds.push({ path, text, name, storyCount: stories.length, checks: [...checks] });
    });
  }
}

/** What a repository has from other tools. Where two files set one thing, ours goes first. */
export async function surveyRepository(source: Source): Promise<Takeover> {
  const takeover = new Takeover();
  await takeProjectFile(takeover, source);
  await takeRalphTui(takeover, source, ".ralph-tui");
  if (takeover.tools.has("ralph-tui")) {
    if (source.paths.includes(TUI_PROGRESS) && !takeover.settings.progressPath) {
      takeover.set("progressPath", TUI_PROGRESS, TUI_PROGRESS);
    }
    await takeProgress(takeover, source, takeover.settings.progressPath ?? TUI_PROGRESS);
  }
  await takeKylemclaren(takeover, source);
  const config = await readFile(takeover, source, ".ralph/config.toml");
  if (config) await takeRalphCli(takeover, config);
  await takeSnarktank(takeover, source);
  await takeRalphy(takeover, source);
  takeover.promptModes.push(...source.paths.flatMap((path) => modeOfFile(path) ?? []));
  if (takeover.promptModes.length > 0) takeover.tools.add("KitStream Ralph");
  await takePrds(takeover, source);
  return takeover;
}

/** What a person's config folders have. */
export async function surveyPerson(source: Source): Promise<Takeover> {
  const takeover = new Takeover((name) => (isPersonalSetting(name) ? null : "Only a project can set this"));
  const config = await readFile(takeover, source, "ralph/config.toml");
  if (config) await takeRalphCli(takeover, config);
  await takeRalphTui(takeover, source, "ralph-tui");
  for (const path of source.paths.filter((each) => each.startsWith("ralph/workflows/"))) {
    takeover.tools.add("ralph-cli");
    const file = await readFile(takeover, source, path);
    await takeover.attempt(path, () => {
      if (!file) return;
      const shipped = SHIPPED_WORKFLOWS.find((id) =>
        new RegExp(`^workflow_id: *["']?${id}["']? *$`, "m").test(file.text),
      );
      if (shipped) return takeover.skip(path, `${shipped} is built in. To keep your own, give it another workflow_id`);
      const { id } = parseWorkflow(file.text, path, { kind: "file", version: null });
      const twin = takeover.workflows.find((other) => other.id === id);
      if (twin) takeover.skip(path, `${twin.path} has the same workflow_id`);
      else takeover.workflows.push({ ...file, id });
    });
  }
  return takeover;
}
