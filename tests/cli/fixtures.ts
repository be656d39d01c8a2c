import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { binPath } from "@/node/package";
import { makeRepository, startProgram } from "../support";

export const CLAIM = 'echo "<promise>COMPLETE</promise>"';
export const WORK = 'echo "$RALPH_STORY_ID" > "$RALPH_STORY_ID.txt"';
export const AGENT = `${WORK}; ${CLAIM}`;
/** Never ends by itself. */
export const SLEEPER = `${WORK}; echo asleep; sleep 600`;

export function prdOf(name: string, stories: object[] = [{}]): string {
  const userStories = stories.map((story, index) => ({
    id: `US-${index + 1}`,
    title: "A story",
    passes: false,
    ...story,
  }));
  return `${JSON.stringify({ name, userStories }, null, 2)}\n`;
}

/** Its run is called `name`, and its branch ralph/name. */
export function repositoryFor(name: string, stories?: object[], files = {}): string {
  return makeRepository({ "prd.json": prdOf(name, stories), ...files });
}

/** Every file with its bytes and time, also in .git, but for objects and the refs that a run may write. */
export function fingerprint(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => !/^\.git\/(objects|(logs\/)?refs\/(remotes\/ralph-fleet|heads\/ralph))\//.test(path))
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort()
    .map((path) => [path, statSync(join(folder, path)).mtimeMs, readFileSync(join(folder, path), "base64")]);
}

export function startCli(home: string, args: string[], cwd?: string, env = {}) {
  return startProgram(process.execPath, [binPath, ...args], { cwd, env: { RALPH_FLEET_HOME: home, ...env } });
}
