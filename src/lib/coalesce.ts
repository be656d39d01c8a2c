/** Runs `task` at once, then at most once per `pauseMs` and never twice at a time. The last request is never dropped. */
export function coalesce(task: () => Promise<unknown>, pauseMs: number): () => void {
  let busy = false;
  let requested = false;
  async function drain() {
    busy = true;
    while (requested) {
      requested = false;
      await Promise.allSettled([task()]);
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
    busy = false;
  }
  return () => {
    requested = true;
    if (!busy) void drain();
  };
}
