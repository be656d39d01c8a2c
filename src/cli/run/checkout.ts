import { hostname } from "node:os";
import { basename } from "node:path";
import { repositoryKey } from "@/core/project/address";
import { EMPTY_ROOT } from "@/core/project/empty-root";
import type { RunSummary } from "@/protocol/views";
import type { Api } from "../connection/api";
import { badInput } from "../failures";
import { tryGit } from "../git/git";
import { findCommit, findRepository, type Repository } from "../git/repository";

/** The working tree that the command runs in, if its repository has the commit that the run started from. */
export async function findCheckout(run: RunSummary): Promise<string | null> {
  const [repository, base] = await Promise.all([findRepository(), findCommit(process.cwd(), run.baseCommit)]);
  if (!repository) return null;
  // No commit tells which repository such a run is from, so its name has to.
  const isOwn = run.baseCommit === EMPTY_ROOT.id && basename(repository.path) === run.projectName;
  return base || isOwn ? repository.root : null;
}

export async function requireCheckout(run: RunSummary): Promise<string> {
  const root = await findCheckout(run);
  if (root) return root;
  const base = run.baseCommit.slice(0, 8);
  throw badInput(
    `Run this in a checkout of ${run.projectName} that has the commit ${base}, or name one with --project-dir.`,
  );
}

export function findProjectNamed<Project extends { id: string; name: string }>(
  projects: Project[],
  name: string,
): Project {
  const [project, other] = projects.filter((each) => each.id === name || each.name === name);
  if (!project) throw badInput(`There is no project "${name}".`);
  if (other) throw badInput(`Several projects are called "${name}". Give the id of one, such as ${project.id}.`);
  return project;
}

/** The project that the repository's git config names; else the one that `run` made for it; else that of its origin. */
export async function findProjectId(api: Api, { root, path }: Repository): Promise<string | undefined> {
  const [projects, config] = await Promise.all([
    api.project.list.query(),
    tryGit(root, ["config", "--get-regexp", "^(ralph-fleet\\.project|remote\\.origin\\.url)$"]),
  ]);
  const named = /^ralph-fleet\.project (.+)$/m.exec(config.stdout)?.[1];
  if (named) return findProjectNamed(projects, named).id;
  const origin = repositoryKey(/^remote\.origin\.url (.+)$/m.exec(config.stdout)?.[1] ?? "");
  const own = projects.find(({ source }) => source === path || source === `${hostname()}:${path}`);
  return (own ?? projects.find(({ source }) => origin !== null && repositoryKey(source) === origin))?.id;
}
