import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { expect } from "vitest";
import { shellWord } from "@/core/shell";
import { binPath } from "@/node/package";
import { cleanEnvironment } from "../support";

/** The command line on a terminal of its own, at which a test can type. */
export function openTerminal(server, args, cwd) {
  const line = [process.execPath, binPath, ...args].map(shellWord).join(" ");
  const env = cleanEnvironment({ RALPH_FLEET_HOME: server.home, TERM: "xterm" });
  const child = spawn("script", ["-qec", `stty cols 200 rows 50; ${line}`, "/dev/null"], { cwd, env });
  let output = "";
  let seenUpTo = 0;
  child.stdout.setEncoding("utf8").on("data", (text) => {
    output += text;
  });
  const screen = () => stripVTControlCharacters(output);
  return {
    ended: once(child, "close").then(([code]) => code),
    type: (keys) => child.stdin.write(keys),
    /** Each text in turn, after all that was waited for before. */
    async shows(...texts) {
      for (const text of texts) {
        await expect.poll(() => screen().slice(seenUpTo), { timeout: 60_000 }).toContain(text);
        seenUpTo = screen().indexOf(text, seenUpTo) + text.length;
      }
    },
  };
}
