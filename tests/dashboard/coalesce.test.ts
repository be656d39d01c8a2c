import { expect, onTestFinished, test, vi } from "vitest";
import { coalesce } from "@/lib/coalesce";

test("a burst of requests costs one call at once and one after the pause, even if a call fails", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const task = vi.fn().mockRejectedValue(new Error("offline"));
  const request = coalesce(task, 1000);

  for (let count = 0; count < 500; count++) request();
  await vi.advanceTimersByTimeAsync(999);
  expect(task).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(task).toHaveBeenCalledTimes(2);

  request();
  expect(task).toHaveBeenCalledTimes(3);
});
