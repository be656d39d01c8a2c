import { existsSync, realpathSync } from "node:fs";
import { basename, isAbsolute, join, relative } from "node:path";
import { PROJECT_FILE } from "@/core/config/project-file-name";
import { USUAL_PRD_PATHS } from "@/core/prd/locations";
import { parsePrdLazily } from "@/core/prd/parse-lazily";
import type { Prd, PrdFile } from "@/core/prd/types";
import { readIfPresent } from "@/node/files";
import { dataFolder, readServerFile } from "@/node/home";
import type { Api } from "../connection/api";
import { namedAddress } from "../connection/connect";
import { badInput } from "../failures";
import { readTextFile } from "../read-file";

export interface LoadedPrd {
  /** With its path on the run branch. */
  file: PrdFile;
  prd: Prd;
}

interface Search {
  /** The caller is about to talk to the server, and will ask it for the project's prdPath then. */
  asksLater: boolean;
}

/** The file that the settings on the server name, if any. */
export async function prdOfProject(api: Api, projectId: string | undefined, root: string): Promise<string | null> {
  const { project, server } = await api.settings.layers.query({ projectId });
  const path = project.prdPath === undefined ? server.prdPath : project.prdPath;
  return path ? join(root, path) : null;
}

/** Reads the named PRDs as they are on disk, else the one in the usual places. */
export async function loadPrds(root: string, named: string[], search?: Search): Promise<[LoadedPrd, ...LoadedPrd[]]> {
  const [first = await findPrd(root, search), ...others] = named;
  return Promise.all([loadPrd(root, first), ...others.map((path) => loadPrd(root, path))]);
}

async function loadPrd(root: string, path: string): Promise<LoadedPrd> {
  const text = readTextFile(path);
  const prd = await parsePrdLazily({ path, text });
  // A pipe, as in `--prd <(…)`, has no real path.
  const inside = relative(root, /^\/(dev|proc)\//.test(path) ? path : realpathSync(path));
  const isOutside = /^(\.\.|\.git)\//.test(inside) || isAbsolute(inside);
  return { file: { path: isOutside ? `.ralph/${basename(path)}` : inside, text }, prd };
}

/** Files that may have set prdPath. Unless one names a PRD, no server is started unless the usual places fail. */
const CONFIG_FILES = [PROJECT_FILE, "ralph.yaml", ".ralph/ralph.yaml", ".ralph-tui/config.toml"];
const NAMES_A_PRD = /^[^#\n]*\b(prd[_-]?path|prd|path)"? *[:=]/im;

export async function findPrd(root: string, search?: Search): Promise<string> {
  const path = await searchPrd(root, search);
  if (path) return path;
  throw badInput(
    "There is no prd.json here, nor a PRD in the other usual places. Name one with --prd FILE, or begin one with `story add`.",
  );
}

export async function searchPrd(root: string, search?: Search): Promise<string | null> {
  const configured = async () => (await import("../config/prd-path")).configuredPrd(root);
  if (
    process.env.RALPH_FLEET_PRD_PATH ||
    (!search?.asksLater && (namedAddress() || readServerFile(dataFolder()))) ||
    CONFIG_FILES.some((file) => NAMES_A_PRD.test(readIfPresent(join(root, file)) ?? ""))
  ) {
    return (await configured()) ?? findUsualPrd(root);
  }
  const usual = await findUsualPrd(root).catch(async (error) => (await configured()) ?? Promise.reject(error));
  return usual ?? configured();
}

async function findUsualPrd(root: string): Promise<string | null> {
  for (const folder of new Set([process.cwd(), root])) {
    for (const pattern of USUAL_PRD_PATHS) {
      const matches = (await expand(folder, pattern)).map((path) => relative(process.cwd(), join(folder, path)));
      if (matches.length > 1) throw badInput(`There are several PRDs: ${matches.join(", ")}. Choose with --prd FILE.`);
      if (matches[0]) return matches[0];
    }
  }
  return null;
}

async function expand(folder: string, pattern: string): Promise<string[]> {
  if (!/[*{]/.test(pattern)) return existsSync(join(folder, pattern)) ? [pattern] : [];
  const { glob } = await import("tinyglobby");
  return (await glob(pattern, { cwd: folder, dot: true, expandDirectories: false })).sort();
}
