import type { SettingName } from "@/core/settings";
import { FORGE_FIELDS } from "./forge-fields";
import { CODE, DURATION, LINES, NUMBER, type TextFormat, WORD } from "./formats";
import { PROFILE_FIELDS } from "./profile-fields";

export interface SettingField {
  label: string;
  help: string;
  control: TextFormat | "agent" | "profile" | "switch" | "checks" | "services" | [value: string, label: string][];
  /** What null means, for a setting that may be null. */
  unset?: string;
}

export const FIELDS: Record<SettingName, SettingField> = {
  ...PROFILE_FIELDS,
  ...FORGE_FIELDS,
  agent: { label: "Agent", help: "Works on the stories.", control: "agent", unset: "First one installed" },
  agentCommand: {
    label: "Agent command",
    help: "A shell command as the agent. It gets the prompt on stdin.",
    control: CODE,
    unset: "None",
  },
  model: { label: "Model", help: "Passed to the agent as it is.", control: WORD, unset: "The agent’s default" },
  setup: {
    label: "Set-up command",
    help: "Prepares a workspace, such as npm ci.",
    control: CODE,
    unset: "None",
  },
  setupInputs: {
    label: "Set-up inputs",
    help: "The set-up runs again when these change. One glob a line.",
    control: LINES,
    unset: "Manifests and lock files",
  },
  checks: { label: "Checks", help: "A story lands only when each of these exits 0 on its commit.", control: "checks" },
  services: {
    label: "Services",
    help: "Such as a database. Started afresh inside the sandbox of each agent and each check.",
    control: "services",
  },
  redBase: {
    label: "If checks fail at the start",
    help: "They run on the base before any money is spent.",
    control: [
      ["ask", "Ask a person"],
      ["repair", "Let the work repair them"],
    ],
  },
  review: {
    label: "Review each story",
    help: "A fresh agent judges the diff against every criterion.",
    control: "switch",
  },
  reviewAgent: {
    label: "Review agent",
    help: "Also judges a claim of done that changed nothing.",
    control: "agent",
    unset: "The same agent",
  },
  reviewAgentCommand: {
    label: "Review command",
    help: "A shell command as the reviewer.",
    control: CODE,
    unset: "None",
  },
  reviewModel: {
    label: "Review model",
    help: "Another model has other blind spots.",
    control: WORD,
    unset: "The same model",
  },
  maxCostUsd: { label: "Cost of a run", help: "In US dollars. A subscription’s use is not counted.", control: NUMBER },
  maxRuntimeMs: { label: "Working time of a run", help: "Waiting does not count.", control: DURATION },
  maxIterations: {
    label: "Iterations of a run",
    help: "Over all of its stories.",
    control: NUMBER,
    unset: "As the stories allow",
  },
  maxStoryIterations: { label: "Iterations of a story", help: "After these the story fails.", control: NUMBER },
  maxFailures: {
    label: "Repeats of one failure",
    help: "The same failure this many times running fails a story.",
    control: NUMBER,
  },
  maxQuestions: {
    label: "Questions of a story",
    help: "A question costs no iteration. After these the agent decides for itself; 0 means that it never asks.",
    control: NUMBER,
  },
  iterationTimeoutMs: { label: "Time for an iteration", help: "Its work so far is kept.", control: DURATION },
  idleTimeoutMs: { label: "Silence of an agent", help: "Time without output, outside a tool call.", control: DURATION },
  checkTimeoutMs: {
    label: "Time for a check",
    help: "Also for the set-up. A check may have its own.",
    control: DURATION,
  },
  parallel: {
    label: "Stories at a time",
    help: "Left empty: 3 if the PRD has dependencies, else 1.",
    control: NUMBER,
    unset: "Automatic",
  },
  onFailure: {
    label: "After a failed attempt",
    help: "A retry gets the failure in its prompt.",
    control: [
      ["retry", "Retry the story"],
      ["skip", "Give the story up"],
      ["stop", "Stop the run"],
    ],
  },
  delayMs: { label: "Delay between iterations", help: "Spreads the use of a quota.", control: DURATION },
  approval: {
    label: "Ask for approval",
    help: "The story waits for a person, while the others go on.",
    control: [
      ["never", "Never"],
      ["landing", "Before each landing"],
      ["planning", "After planning"],
      ["iteration", "After each iteration"],
    ],
  },
  steeringPath: { label: "Steering file", help: "Its text on the run branch opens every prompt.", control: WORD },
  stopPath: {
    label: "Stop file",
    help: "An agent that writes it stops the run, with its text as the reason.",
    control: WORD,
  },
  hooksEnabled: {
    label: "Run hooks",
    help: "They run in the sandbox. They get no model credentials.",
    control: "switch",
  },
  hookOnStart: { label: "onStart", help: "Once, first. A failure ends the run. One command a line.", control: LINES },
  hookOnIteration: { label: "onIteration", help: "Before each agent. A failure ends the run.", control: LINES },
  hookOnComplete: { label: "onComplete", help: "When the run completes.", control: LINES },
  hookOnFailure: { label: "onFailure", help: "When the run fails, or reaches a limit.", control: LINES },
  prdSkill: {
    label: "PRD skill",
    help: "A folder of the repository with a SKILL.md, which guides the agent in a PRD chat.",
    control: WORD,
    unset: "The built-in one",
  },
  prdPath: {
    label: "PRD file",
    help: "The PRD that a command means when it names none.",
    control: WORD,
    unset: "prd.json, or another usual place",
  },
  promptTemplate: {
    label: "Prompt template",
    help: "It is edited on the Prompt tab.",
    control: CODE,
    unset: "Built in",
  },
  progressPath: {
    label: "Progress file",
    help: "Where learnings are written on the run branch.",
    control: WORD,
    unset: "progress.txt beside the PRD",
  },
  sandbox: {
    label: "Sandbox",
    help: "Without it, agents can read and change all that the worker’s user can.",
    control: "switch",
  },
  secretsFor: {
    label: "Who may use secrets",
    help: "Whoever starts or steers a run can have its agent print the secret variables and files. Others’ runs go without them.",
    control: [
      ["maintainers", "Maintainers"],
      ["members", "Members too"],
      ["nobody", "Nobody"],
    ],
  },
  network: {
    label: "Network",
    help: "An agent always reaches its model. Internal addresses stay closed unless listed. Under each choice, a program gets out only if it uses HTTPS_PROXY.",
    control: [
      ["restricted", "Registries and listed hosts"],
      ["none", "None"],
      ["open", "The public internet"],
    ],
  },
  allowedHosts: {
    label: "Allowed hosts",
    help: "One a line: example.com, *.example.com, localhost:8080 or 10.0.0.0/8.",
    control: LINES,
  },
  forwards: {
    label: "Forwarded services",
    help: "One a line: db=db.internal:5432 is localhost:5432 inside. Checks take turns.",
    control: LINES,
  },
  workerLabels: {
    label: "Worker labels",
    help: "One a line, such as gpu or darwin. Jobs go only to workers that have them all.",
    control: LINES,
  },
  mainBranch: {
    label: "Main branch",
    help: "A prompt mode takes it in before each iteration.",
    control: WORD,
    unset: "The base branch",
  },
  push: { label: "Push", help: "A prompt mode pushes its branch after each checked commit.", control: "switch" },
  landOnMain: {
    label: "Land on the main branch",
    help: "A prompt mode moves the main branch to each checked commit, with no review.",
    control: "switch",
  },
  tag: { label: "Tag", help: "A prompt mode tags each checked commit with the next patch version.", control: "switch" },
  maxMemoryMb: { label: "Memory", help: "In MB, for an agent, a check or the set-up.", control: NUMBER },
  maxProcesses: { label: "Processes", help: "At one time, in one sandbox.", control: NUMBER },
  maxOutputMb: { label: "Output", help: "In MB, for an iteration or a round of checks.", control: NUMBER },
  maxSnapshotMb: {
    label: "Size of a story’s changes",
    help: "In MB. Beyond it the largest files are left out.",
    control: NUMBER,
  },
};
