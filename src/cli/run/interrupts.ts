import { messageOf } from "@/core/errors";
import type { Server } from "../connection/connect";
import { EXIT, exit } from "../exit";
import type { Output } from "../output/terminal";

/** npm and npx pass on the signal that the terminal has already sent. */
const SAME_KEYPRESS_MS = 50;

/** One Ctrl+C stops the run after the current iteration, a second at once, and a third just leaves. */
export function stopOnInterrupt(server: Server, runId: () => Promise<string>, output: Output): void {
  let [presses, lastAt] = [0, 0];
  process.on("SIGINT", async () => {
    if (Date.now() - lastAt < SAME_KEYPRESS_MS) return;
    lastAt = Date.now();
    const force = ++presses > 1;
    if (presses > 2) {
      output.setFooter([]);
      await exit(EXIT.interrupted);
    }
    output.line([
      "yellow",
      force ? "Stopping now." : "Stopping after the current iteration. Press Ctrl+C again to stop now.",
    ]);
    try {
      await server.api.run.stop.mutate({ run: await runId(), force });
    } catch (error) {
      output.setFooter([]);
      output.line(["red", "The run could not be stopped. "], messageOf(error));
      await exit(EXIT.notCompleted);
    }
  });
}
