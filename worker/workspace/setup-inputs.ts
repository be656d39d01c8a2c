import { createHash } from "node:crypto";
import { posix } from "node:path";
import picomatch from "picomatch";

const DEFAULT_INPUTS = [
  ...[
    "package.json",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "yarn.lock",
    "pnpm-*.yaml",
    "bun.lock*",
    "deno.json*",
  ],
  ...["*.lock", ".npmrc", ".yarnrc*", ".nvmrc", ".node-version", ".tool-versions", ".python-version", ".ruby-version"],
  ...["pyproject.toml", "requirements*.txt", "setup.py", "setup.cfg", "Pipfile", "environment.y*ml"],
  ...["Cargo.toml", "rust-toolchain*", "go.mod", "go.sum", "go.work*", "Gemfile", "*.gemspec", "composer.json"],
  ...["pom.xml", "*.gradle", "*.gradle.kts", "gradle.properties", "mix.exs", "*.csproj", "packages.lock.json"],
].map((name) => `**/${name}`);

/** A tracked file. `version` changes with its content or mode. */
export interface TrackedFile {
  path: string;
  version: string;
}

/** What a set-up was seen to depend on besides its inputs, and where its output went. */
export interface Footprint {
  /** Files whose content it read. */
  read: string[];
  /** Folders whose names it listed. */
  listed: string[];
  /** The outermost untracked paths that it made. */
  roots: string[];
}

export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

export function inputsAmong(files: TrackedFile[], globs: string[] | null): TrackedFile[] {
  const isInput = picomatch(globs ?? DEFAULT_INPUTS, { dot: true });
  return files.filter((file) => isInput(file.path));
}

export function ancestorsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === "." ? [] : [parent, ...ancestorsOf(parent)];
}

/**
 * Package managers list the folder of each manifest, and that must not tie them to every file beside it. Any other
 * listing counts, since a new file there may change the output.
 */
export function listingsThatCount(listed: string[], read: string[], inputs: TrackedFile[]): string[] {
  const inputPaths = new Set(inputs.map((file) => file.path));
  const withInput = new Set([...inputPaths].map(posix.dirname));
  const withSource = new Set(read.filter((path) => !inputPaths.has(path)).map(posix.dirname));
  return listed.filter((folder) => withSource.has(folder) || !withInput.has(folder));
}

/** The same for two commits if a set-up with this footprint does the same on both, and its output fits into both. */
export function footprintDigest({ read, listed, roots }: Footprint, files: TrackedFile[]): string {
  const [readPaths, listedFolders, rootPaths] = [new Set(read), new Set(listed), new Set(roots)];
  const rootFolders = new Set(roots.flatMap(ancestorsOf));
  const facts = new Set<string>();
  for (const { path, version } of files) {
    if (readPaths.has(path) || rootFolders.has(path)) facts.add(`${version} ${path}`);
    for (const part of [path, ...ancestorsOf(path)]) {
      if (rootPaths.has(part) || listedFolders.has(posix.dirname(part))) facts.add(part);
    }
  }
  return digest([...facts]);
}
