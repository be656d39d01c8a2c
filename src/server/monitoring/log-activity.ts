import type { Platform } from "../services";

/** What happens in runs, as one line of the server's log each. */
export function logActivity({ bus, logger }: Platform): void {
  bus.on("run", ({ activity }) => {
    for (const { action, summary, projectId, runId, storyKey, actorName } of activity) {
      logger.info({ action, projectId, runId, storyKey, actor: actorName }, summary);
    }
  });
}
