import { defineAgent, option } from "./definition";

const HOSTS = ["*.kiro.dev", "q.us-east-1.amazonaws.com", "q.eu-central-1.amazonaws.com"];

export const kiroAgent = defineAgent({
  name: "kiro",
  label: "Kiro CLI",
  program: "kiro-cli",
  start: ({ model }) => ({
    arguments: ["chat", "--no-interactive", "--trust-all-tools", ...option("--model", model)],
    environment: { NO_COLOR: "1" },
  }),
  printsToolOutput: true,
  credentials: [{ kind: "subscription", variable: "KIRO_API_KEY", hosts: HOSTS }],
});
