import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./steps.mjs";

/** What most uses of the command line load. */
const COMMON = ["src/cli/program/program.ts", "src/cli/commands/run.ts", "src/cli/commands/status.ts"];

const staticImportsOnly = {
  name: "static-imports-only",
  setup: ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : null)),
};

/**
 * esbuild makes a chunk for each set of commands that share a module, and Node takes longer to open sixty files than to
 * run them. With this plugin every other module imports the common ones, so that those end up in one chunk.
 */
export async function commonChunk(build) {
  const { metafile } = await build({
    ...{ absWorkingDir: root, entryPoints: COMMON, outdir: "unused", write: false, metafile: true },
    ...{ bundle: true, packages: "external", platform: "node", format: "esm", plugins: [staticImportsOnly] },
  });
  const common = new Set(Object.keys(metafile.inputs).map((path) => join(root, path)));
  const imports = COMMON.map((path) => `\nimport ${JSON.stringify(join(root, path))};`).join("");
  const isOwn = (path) => ["src", "worker"].some((folder) => path.startsWith(join(root, folder, "/")));
  return {
    name: "common-chunk",
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) =>
        isOwn(path) && !common.has(path) ? { contents: readFileSync(path, "utf8") + imports, loader: "ts" } : null,
      ),
  };
}
