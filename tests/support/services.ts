import { onTestFinished } from "vitest";
import * as stores from "../fleet/stores";

/** Until the test ends. Returns the function that stops it sooner. */
export async function startRedis(port: number) {
  const { stop } = await stores.startRedis(port);
  onTestFinished(() => stop());
  return stop;
}

/** Until the test ends. Returns its address. */
export async function startOwnPostgres(): Promise<string> {
  const { url, stop } = await stores.startPostgres();
  onTestFinished(stop);
  return url;
}
