import { defineAgent } from "./definition";

const PLACES_ARGUMENTS = /\$\{?[@*1]/;

export const commandAgent = defineAgent({
  name: "command",
  label: "Custom command",
  program: "/bin/sh",
  isTried: true,
  promptVia: null,
  signInHelp: "",
  start({ command, hasMoreArguments }) {
    const text = command ?? "";
    if (!hasMoreArguments) return { arguments: ["-c", text] };
    // As parameters, so that the shell never reads a prompt or a flag as code.
    return { arguments: ["-c", PLACES_ARGUMENTS.test(text) ? text : `${text.trimEnd()} "$@"`, "sh"] };
  },
});
