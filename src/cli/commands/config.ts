import { existsSync } from "node:fs";
import { join } from "node:path";
import { readEnvironmentLayer } from "@/core/config/environment";
import { PROJECT_FILE } from "@/core/config/project-file-name";
import { entriesOf, findSetting, readText, showBriefly, spelledName, variableName } from "@/core/config/spelling";
import { resolveSettings, type SettingName, type SettingsLayer } from "@/core/settings";
import { compareFile, unacceptedNotice } from "../config/project-file";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { findRepository, openRepository } from "../git/repository";
import { canAsk, confirm } from "../output/ask";
import { table } from "../output/table";
import { type Part, stderr, stdout } from "../output/terminal";
import { findProjectId } from "../project/find";
import { projectOf } from "../project/find-or-add";

type StoredScope = "project" | "person" | "server";

async function locate() {
  const [server, repository] = await Promise.all([connect(), findRepository()]);
  const projectId = (repository && (await findProjectId(server.api, repository))) ?? undefined;
  const file = repository && join(repository.root, PROJECT_FILE);
  const pending =
    repository && projectId && file && existsSync(file)
      ? await compareFile(server.api, projectId, repository.root)
      : null;
  return { server, projectId, file, unaccepted: pending?.names ?? null };
}

export async function showConfig({ scope, json }: { scope?: StoredScope | "environment"; json?: boolean }) {
  const environment = readEnvironmentLayer(process.env);
  const { server, projectId, unaccepted } = await locate();
  const layers = { ...(await server.api.settings.layers.query({ projectId })), environment };
  const { settings, sources } = resolveSettings(layers);
  const shown = entriesOf(scope ? layers[scope] : settings);
  const rows = shown.map(([name, value]): Part[] => [
    spelledName(name),
    scope ?? (sources[name] === "default" ? ["dim", "default"] : ["cyan", sources[name]]),
    showBriefly(name, value),
  ]);
  if (json) stdout.json(scope ? { scope, settings: layers[scope] } : { settings, sources });
  else if (rows.length === 0) stdout.line(`Nothing is set in the scope "${scope}".`);
  else stdout.lines(table([["SETTING", "FROM", "VALUE"].map((heading): Part => ["dim", heading]), ...rows]));
  if (unaccepted?.length) stderr.line(["yellow", "note: "], unacceptedNotice(unaccepted));
  return EXIT.ok;
}

export async function showPlaces({ json }: { json?: boolean }) {
  const variables = entriesOf(readEnvironmentLayer(process.env)).map(([name]) => variableName(name));
  const { server, projectId, file, unaccepted } = await locate();
  const { publicUrl } = await server.api.system.status.query();
  const isAccepted = unaccepted?.length === 0;
  const fileState = !file || !existsSync(file) ? "absent" : isAccepted ? "accepted" : "not accepted";
  const pages = {
    project: projectId ? `${publicUrl}/projects/${projectId}?tab=settings` : null,
    person: `${publicUrl}/settings?tab=mine`,
    server: `${publicUrl}/settings?tab=defaults`,
  };
  if (json) stdout.json({ environment: variables, file, fileState, ...pages, dataFolder: server.home });
  else {
    stdout.line("A flag beats all of these, and each beats those below it.");
    stdout.lines(
      table([
        ["environment", variables.join(", ") || "no setting is made there"],
        ["project", file ? `${file} (${fileState})` : "this folder is in no repository"],
        ...(pages.project ? [["", pages.project]] : []),
        ["person", pages.person],
        ["server", pages.server],
      ]),
    );
    if (server.home) stdout.line(["dim", `The server keeps them in ${server.home}.`]);
  }
  return EXIT.ok;
}

async function change(scope: StoredScope, patch: { set?: SettingsLayer; unset?: SettingName[] }) {
  const repository = scope === "project" ? await openRepository() : null;
  const server = await connect();
  const { settings } = server.api;
  if (repository) await settings.changeProject.mutate({ projectId: await projectOf(server, repository), ...patch });
  else await (scope === "person" ? settings.changeOwn : settings.changeServer).mutate(patch);
  stdout.line("Saved. Runs that start from now on use it.");
  return EXIT.ok;
}

export async function setConfig(key: string, text: string, { scope }: { scope: StoredScope }) {
  const reading = readText(key, text);
  if (reading.problem !== undefined) throw badInput(`${key}: ${reading.problem}.`);
  return change(scope, { set: reading.layer });
}

export async function unsetConfig(key: string, { scope }: { scope: StoredScope }) {
  const name = findSetting(key);
  if (!name) throw badInput(`There is no setting "${key}". \`ralph-fleet config show\` lists them.`);
  return change(scope, { unset: [name] });
}

export async function acceptConfig({ yes }: { yes?: boolean }) {
  const repository = await openRepository();
  if (!existsSync(join(repository.root, PROJECT_FILE))) {
    throw badInput(`This repository has no ${PROJECT_FILE}. \`ralph-fleet init\` writes one.`);
  }
  const server = await connect();
  const { lines, accept } = await compareFile(server.api, await projectOf(server, repository), repository.root);
  if (lines.length === 0) {
    stdout.line(`${PROJECT_FILE} has no changes to accept.`);
    return EXIT.ok;
  }
  stdout.lines([[`${PROJECT_FILE} changes the project's settings:`], ...lines]);
  if (!yes && !canAsk()) throw badInput("Nothing was changed. Pass --yes to accept this.");
  if (!yes && !(await confirm("Accept this?"))) return EXIT.notCompleted;
  await accept();
  stdout.line("Accepted. Runs that start from now on use it.");
  return EXIT.ok;
}
