import semver from "semver";
import { z } from "zod";
import { DAY_MS } from "@/core/time";
import { packageVersion } from "@/node/package";
import type { Platform } from "../services";

/** An npm registry's answer, or that of a forge's latest release. */
const releaseSchema = z.union([
  z.object({ version: z.string() }).transform(({ version }) => version),
  z.object({ tag_name: z.string() }).transform(({ tag_name }) => tag_name),
]);

/** Looks once a day, and only if an address is set. The answer is the newer version, or null. */
export function watchReleases({ config: { releasesUrl }, logger }: Platform): () => string | null {
  let newer: string | null = null;
  async function look(url: string): Promise<void> {
    const response = await fetch(url, { signal: AbortSignal.timeout(30_000) });
    const latest = semver.clean(releaseSchema.parse(await response.json()));
    newer = latest && semver.gt(latest, packageVersion()) ? latest : null;
  }
  if (releasesUrl) {
    const tryToLook = () => look(releasesUrl).catch((err) => logger.warn({ err }, "The latest release is not known"));
    void tryToLook();
    setInterval(tryToLook, DAY_MS).unref();
  }
  return () => newer;
}
