// Builds what is stale. With --no-web, everything but the dashboard.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { commonChunk } from "./lib/common-chunk.mjs";
import { WITHOUT_PRISMA_DOWNLOAD } from "./lib/install.mjs";
import { root, run, whenStale } from "./lib/steps.mjs";

const TOOLING = ["package.json", "package-lock.json", "tsconfig.json", "scripts/build.mjs", "scripts/lib"];
const SHARED = ["src/core", "src/protocol"];

await whenStale({
  label: "Generating the database client",
  inputs: ["prisma/schema.prisma", "package-lock.json"],
  output: "src/server/database/generated",
  make: () =>
    run(process.execPath, ["node_modules/prisma/build/index.js", "generate", "--no-hints"], WITHOUT_PRISMA_DOWNLOAD),
});

await whenStale({
  label: "Building the server, the worker and the command line",
  inputs: [...TOOLING, ...SHARED, "src/cli", "src/mcp", "src/node", "src/server", "worker"],
  output: "dist",
  async make() {
    const { build } = await import("esbuild");
    const { dependencies, bundleDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    rmSync(join(root, "dist"), { recursive: true, force: true });
    const options = {
      absWorkingDir: root,
      bundle: true,
      format: "esm",
      platform: "node",
      target: "node20",
      mainFields: ["module", "main"],
      // The rest is bundled, which starts faster and spares users its download.
      external: Object.keys(dependencies).filter((name) => !bundleDependencies.includes(name)),
      banner: {
        js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
      },
    };
    const plugins = [await commonChunk(build)];
    await Promise.all([
      build({ ...options, entryPoints: ["src/cli/main.ts"], outdir: "dist/cli", splitting: true, plugins }),
      build({ ...options, entryPoints: ["src/server/prd/thread.ts"], outfile: "dist/prd-thread.js" }),
    ]).catch(() => process.exit(1)); // esbuild has printed the errors.
  },
});

if (!process.argv.includes("--no-web")) {
  await whenStale({
    label: "Building the dashboard",
    inputs: [...TOOLING, ...SHARED, "src/app", "src/components", "src/lib", "next.config.mjs", "postcss.config.mjs"],
    output: ".next",
    make: () => run(process.execPath, ["node_modules/next/dist/bin/next", "build"], { NEXT_TELEMETRY_DISABLED: "1" }),
  });
}
