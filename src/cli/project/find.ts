import { hostname } from "node:os";
import { repositoryKey } from "@/core/project/address";
import { findProjectNamed } from "@/core/project/find-named";
import type { Api } from "../connection/api";
import { badInput } from "../failures";
import { tryGit } from "../git/git";
import { findRepository, openRepository, type Repository } from "../git/repository";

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

/** The project that --project names, or this repository's. Undefined if that has none yet. */
export async function findProject(api: Api, { project }: { project?: string }): Promise<string | undefined> {
  if (project === undefined) return findProjectId(api, await openRepository());
  return findProjectNamed(await api.project.list.query(), project).id;
}

/** The project with this id or name; without one, that of the repository which the command runs in. */
export async function chooseProject(api: Api, idOrName: string | undefined) {
  const repository = idOrName === undefined ? await findRepository() : null;
  const wanted = idOrName ?? (repository && (await findProjectId(api, repository)));
  if (!wanted) throw badInput("This folder belongs to no project. Name one with --project.");
  return findProjectNamed(await api.project.list.query(), wanted);
}
