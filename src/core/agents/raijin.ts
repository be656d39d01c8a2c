import { defineAgent } from "./definition";

export const raijinAgent = defineAgent({
  name: "raijin",
  label: "Raijin",
  promptVia: "argument",
  start: () => ({ arguments: ["-ephemeral", "-no-echo", "-no-thinking"], environment: { NO_COLOR: "1" } }),
  printsToolOutput: true,
  signInHelp: "Give the run the variables that Raijin's model needs.",
});
