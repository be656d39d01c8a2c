import type { AgentDefinition } from "./definition";

export const commandAgent: AgentDefinition = {
  name: "command",
  label: "Custom command",
  program: "/bin/sh",
  arguments: ({ command }) => ["-c", command ?? ""],
  environment: {},
  credentials: [],
  hosts: [],
  reportsCost: false,
  credentialVariables: [],
  providerVariables: [],
  signInHelp: "",
  login: null,
  parseLine: null,
};
