import { type Guard, type Origin, STOP_ERROR, STOP_OK, type Step } from "./schema";

const ORIGINS: Record<Origin["kind"], string> = {
  built_in: "Built in",
  server: "Server",
  project: "Project",
  file: "File",
  prompt_mode: "Prompt mode",
};

export function describeOrigin({ kind, version }: Origin): string {
  return version === null ? ORIGINS[kind] : `${ORIGINS[kind]}, version ${version}`;
}

/** A route as people say it. */
export function routeName(route: string): string {
  return route === STOP_OK ? "done" : route === STOP_ERROR ? "failed" : route;
}

export function describeGuard(guard: Guard): string {
  switch (guard.type) {
    case "checks_pass":
      return "the checks pass";
    case "file_exists":
      return `${guard.path} exists`;
    case "no_open_box":
      return `${guard.path} has no open box`;
    case "open_box":
      return `${guard.path} has an open box`;
    default:
      return `${guard.path} ${guard.type === "file_contains" ? "contains" : "lacks"} "${guard.literal}"`;
  }
}

/** What sets a step apart, in a word or two each. */
export function traitsOf({ kind, interactive, approval, profile }: Step): string[] {
  const traits = [kind !== "work" && "read-only", interactive && "interactive", approval && "approval", profile];
  return traits.filter((trait) => typeof trait === "string");
}

/** What a new workflow starts from. */
export function starterWorkflow(id: string): string {
  return `version: 1
workflow_id: ${JSON.stringify(id)}
title: Build, then check
description: Works on the request, and has a fresh agent judge the result.
entrypoint: build
request:
  runtime: { argv: true, stdin: true, file_flag: true }

prompts:
  build:
    title: Build
    fallback-route: check
    guards:
      - type: checks_pass
    prompt: |
      Do one part of this request, completely and with tests. Study the code before you assume that something is missing.
      Read NOTES.md first if it exists, and leave there what the next agent should know.

      {ralph-request}

  check:
    title: Check
    kind: read
    fallback-route: build
    prompt: |
      Find out whether the repository meets this request in full. If it does, run {ralph-stop:ok}.

      {ralph-request}

      {ralph-skill-emit}
`;
}
