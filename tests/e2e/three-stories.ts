import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { LLMock } from "@copilotkit/aimock";
import { expect } from "@playwright/test";
import { COMPLETION_MARKER } from "@/core/claim";
import { git, makeRepository, temporaryFolder, writeFiles } from "../support";

export const DUMMY_KEY = "dummy-key-for-the-scripted-model";
export const STORIES = ["US-001", "US-002", "US-003"];
const BRANCH = "ralph/words";
const CHECK_COMPLAINT = "a word is misspelt";

const WORDS = { "US-001": "one", "US-002": "two", "US-003": "three" };

const PRD = {
  name: "Words",
  branchName: BRANCH,
  userStories: STORIES.map((id, index) => ({
    id,
    title: `Write the word ${WORDS[id]}`,
    description: `Put "${WORDS[id]}" into ${WORDS[id]}.word.`,
    acceptanceCriteria: ["The file holds its own name"],
    priority: index + 1,
    passes: false,
  })),
};

const CHECK = `for file in *.word; do
  [ ! -f "$file" ] || [ "$(cat "$file").word" = "$file" ] || { echo "${CHECK_COMPLAINT} in $file"; exit 1; }
done
`;

/** A checkout with unfinished work in it, which the run must leave alone. */
export function makeCheckout() {
  const folder = makeRepository({ "prd.json": JSON.stringify(PRD, null, 2), "check.sh": CHECK, "notes.txt": "old\n" });
  writeFiles(folder, { "notes.txt": "edited\n", "draft.txt": "untracked\n" });
  return folder;
}

export const stateOf = (checkout) => ({
  head: git(checkout, "log", "-1", "--format=%H %D", "--decorate-refs=HEAD", "--decorate-refs=refs/heads/main"),
  status: git(checkout, "status", "--porcelain", "--ignored"),
  files: ["prd.json", "notes.txt", "draft.txt"].map((name) => readFileSync(join(checkout, name), "utf8")),
});

/**
 * Plays the model in three turns an iteration: it asks which story this is, writes its word, and claims to be done.
 * It misspells the second word until the prompt quotes the check. `beforeClaim` may hold the last turn back.
 */
export async function startModel({ beforeClaim = async (_story) => {}, afterWriting = (_story) => "true" } = {}) {
  // Claude Code calls home unless it cannot.
  expect(Object.keys(networkInterfaces())).toEqual(["lo"]);
  const bash = (content, command) => ({
    content,
    toolCalls: [{ name: "Bash", arguments: JSON.stringify({ command, description: "Run it" }) }],
  });
  const model = new LLMock({ host: "127.0.0.1", port: 0 });
  model.on({ predicate: () => true }, async ({ messages }) => {
    const results = messages.filter((message) => message.role === "tool");
    if (results.length === 0) return bash("Looking at the story.", 'echo "$RALPH_STORY_ID with $ANTHROPIC_API_KEY"');
    const story = /US-\d+/.exec(JSON.stringify(results[0].content))?.[0];
    const word = WORDS[story];
    if (results.length === 1) {
      const spelt = story === "US-002" && !JSON.stringify(messages).includes(CHECK_COMPLAINT) ? "tow" : word;
      return bash(`Writing "${spelt}" now.`, `echo ${spelt} >${word}.word; ${afterWriting(story)}`);
    }
    await beforeClaim(story);
    return { content: `The word is written.\n${COMPLETION_MARKER}`, usage: { input_tokens: 1000, output_tokens: 100 } };
  });
  await model.start();
  return model;
}

/** Starts the run with the command line, and resolves to its id. */
export async function startRun(server, checkout, model) {
  const agent = ["--agent", "claude", "--model", "claude-sonnet-4-5"];
  const signIn = ["--env", "ANTHROPIC_API_KEY", "--env", `ANTHROPIC_BASE_URL=${model.url}`];
  const started = await server.cli(["run", ...agent, ...signIn, "--check", "sh check.sh", "--detach", "--json"], {
    cwd: checkout,
    env: { ANTHROPIC_API_KEY: DUMMY_KEY },
  });
  expect(started.code, started.stderr).toBe(0);
  return JSON.parse(started.stdout).id;
}

/** Follows the run to its end: three commits that pass the check, and a checkout that is as it was. */
export async function expectProvenBranch(server, run, checkout, before) {
  const ended = await server.cli(["resume", run, "--json"], { cwd: checkout });
  expect(ended.code, ended.stdout + ended.stderr).toBe(0);
  const summary = JSON.parse(ended.stdout);
  const commits = git(checkout, "rev-list", "--reverse", `main..${BRANCH}`).split("\n");
  expect(summary).toMatchObject({ status: "completed", branch: BRANCH });
  expect(commits).toHaveLength(3);
  expect(summary.stories).toMatchObject(STORIES.map((id, index) => ({ id, status: "done", commit: commits[index] })));
  const clone = temporaryFolder("clone");
  git(clone, "clone", "--quiet", checkout, ".");
  commits.forEach((commit, index) => {
    git(clone, "checkout", "--quiet", commit);
    execFileSync("sh", ["check.sh"], { cwd: clone });
    expect(git(clone, "ls-files", "*.word").split("\n")).toHaveLength(index + 1);
  });
  expect(stateOf(checkout)).toEqual(before);
  return summary;
}
