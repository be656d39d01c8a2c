import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import { packageRoot } from "@/node/package";
import { cleanEnvironment, requireProgram } from "../support";

/** Docker's own Compose, or else conda-forge's. Reading a file needs no Docker engine. */
export function findCompose(): string[] | null {
  if (spawnSync("docker", ["compose", "version"], { env: cleanEnvironment() }).status === 0)
    return ["docker", "compose"];
  const folder = join(envPaths("ralph-fleet-tests", { suffix: "" }).cache, "docker-compose");
  const program = join(folder, "bin/docker-compose");
  if (existsSync(program)) return [program];
  if (!requireProgram("micromamba")) return null;
  execFileSync("micromamba", ["create", "--yes", "--prefix", folder, "--channel", "conda-forge", "docker-compose"]);
  return [program];
}

/** As `docker compose config` resolves it. Throws if the file is not valid. */
export function readCompose([program, ...args]: string[]) {
  const config = [...args, "--env-file=/dev/null", "--profile=https", "config", "--format=json"];
  const json = execFileSync(program, config, { cwd: packageRoot, env: cleanEnvironment(), encoding: "utf8" });
  return JSON.parse(json.split("$$").join("$"));
}
