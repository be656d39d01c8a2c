import { readFileSync } from "node:fs";
import fc from "fast-check";
import { globSync } from "tinyglobby";
import { z } from "zod";
import { routes } from "@/server/http/routes";
import { appRouter } from "@/server/router";
import { INPUTS, PROCEDURES, ROUTES } from "./rules";

const SUBJECT_FIELDS = ["projectId", "run", "runId", "jobId", "prdId"];
/** No schema takes this, so a change that gets past the guards stops at its input. */
const UNUSABLE = [[[]]];

export const listedRules = new Map(
  Object.entries(PROCEDURES).flatMap(([rule, routers]) =>
    Object.entries(routers).flatMap(([router, names]) => names.split(" ").map((name) => [`${router}.${name}`, rule])),
  ),
);

function exampleOf(schema, field, world) {
  if (field in world && typeof world[field] === "string") return world[field];
  const { type, enum: choices, pattern, minimum = 0, anyOf } = schema;
  if (anyOf?.some((each) => each.type === "null") || type?.includes("null")) return null;
  if (anyOf) return exampleOf(anyOf[0], field, world);
  if (choices) return choices[0];
  if (type === "string") return pattern && new RegExp(pattern).test(world.commit) ? world.commit : "a";
  return { integer: Math.max(1, minimum), number: Math.max(1, minimum), boolean: false, array: [], object: {} }[type];
}

function describeProcedure([name, { _def: definition }]) {
  const schema = z.toJSONSchema(definition.meta.input, { io: "input", unrepresentable: "any" });
  const { properties = {}, required = [] } = schema;
  const isQuery = definition.type === "query";
  const subjects = Object.keys(properties).filter((field) => SUBJECT_FIELDS.includes(field));
  const needsSubject = name in INPUTS || subjects.some((field) => required.includes(field));
  const fill = (fields, value) => Object.fromEntries(fields.map((field) => [field, value(field)]));

  /** With `named`, the subject fields that it holds. */
  function input(world, named) {
    if (name in INPUTS) return INPUTS[name](world);
    const given = fill(named, (field) => world[field === "runId" ? "run" : field]);
    const others = Object.keys(properties).filter((field) => !subjects.includes(field));
    if (!isQuery) return { ...fill(others, () => UNUSABLE), ...given };
    if (!schema.properties) return undefined;
    return { ...fill(required, (field) => exampleOf(properties[field], field, world)), ...given };
  }
  return {
    name,
    isQuery,
    subjects,
    needsSubject,
    requiredSubjects: subjects.filter((field) => required.includes(field)),
    /** A change that takes nothing but its subject really happens. */
    takesEffect: !isQuery && (name in INPUTS || (needsSubject && Object.keys(properties).length === subjects.length)),
    rule: listedRules.get(name) ?? (isQuery && needsSubject ? "viewer" : undefined),
    input,
  };
}

export const procedures = Object.entries(appRouter._def.procedures).map(describeProcedure);

const GROUP = /\(([^()]+)\)/g;
const SUBJECT_OF_PATH = {
  "/git/": "projectId",
  "/api/projects/": "projectId",
  "/api/runs/": "run",
  "/api/jobs/": "jobId",
  "/api/prds/": "prdId",
};

export const endpoints = routes.map(({ method, path: { source } }) => {
  const template = source.slice(1, -1).replace(GROUP, ":").replaceAll("\\", "");
  const name = `${method} ${template}`;
  const subject = Object.entries(SUBJECT_OF_PATH).find(([start]) => template.startsWith(`${start}:`))?.[1];
  const parts = [...source.matchAll(GROUP)].map(
    ([group]) => fc.sample(fc.stringMatching(new RegExp(`^${group}$`)), { seed: 1, numRuns: 1 })[0],
  );
  return {
    name,
    method,
    needsSubject: subject !== undefined,
    rule: template.startsWith("/api/worker/") ? "worker" : ROUTES[name],
    path(world) {
      const values = subject ? [world[subject], ...parts.slice(1)] : [...parts];
      return template.replaceAll(":", () => values.shift());
    },
  };
});

/** Socket events exist only as types, so their names are read from the protocol's source. */
export function eventsOf(file, name) {
  const source = readFileSync(new URL(`../../src/protocol/${file}`, import.meta.url), "utf8");
  const body = new RegExp(`interface ${name} \\{\\n(.*?)\\n\\}`, "s").exec(source)[1];
  return [...body.matchAll(/^ {2}"?([\w:]+?)"?: /gm)].map(([, event]) => event);
}

export const pages = globSync("**/page.tsx", { cwd: new URL("../../src/app", import.meta.url) }).map(
  (file) => `/${file.replace(/\(\w+\)\/|\/?page\.tsx$/g, "").replace(/\[[\w.]+\]/g, "1")}`,
);
