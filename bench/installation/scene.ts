import { randomBytes } from "node:crypto";
import { prdOf } from "../../tests/engine/scenario";
import { ADMIN, connectTo, signIn, type TestServer } from "../../tests/support";
import { MEMBER } from "./models";
import type { Subject } from "./seed";

export const ROLES = ["admin", "member"] as const;
export type Role = (typeof ROLES)[number];

export const anyOf = <Item>(items: readonly Item[]) => items[Math.floor(Math.random() * items.length)] as Item;
export const unique = () => `x${randomBytes(6).toString("hex")}`;

async function enter(server: TestServer, account: typeof ADMIN) {
  const { cookie } = await signIn(server.url, account);
  const api = connectTo(server.url, { cookie });
  const { token } = await api.token.create.mutate({ name: "Benchmark", scope: "full", days: 1 });
  return { cookie, api, token };
}

/** A running installation, with an admin and a member signed in. */
export async function openSite(server: TestServer, subjects: Subject[], repository: string) {
  return { server, subjects, repository, admin: await enter(server, ADMIN), member: await enter(server, MEMBER) };
}
export type Site = Awaited<ReturnType<typeof openSite>>;

/** The run in a scene is drawn from all that the person may see, so busy projects come up as often as they do in use. */
export function drawScene(site: Site, role: Role, kind: string) {
  const { api } = site[role];
  const visible = site.subjects.filter(({ isShared }) => isShared || role === "admin");
  function draw(wanted: string): Subject {
    const alike = visible.filter((subject) => subject.kind === wanted);
    if (alike.length === 0) throw new Error(`The ${role} has no run of the kind "${wanted}".`);
    return anyOf(alike);
  }
  const subject = draw(kind);
  const { projectId } = subject;
  const newPrd = (name = unique()) => ({
    path: `${name}.json`,
    text: prdOf(["US-1", "US-2", "US-3"], { name, branchName: `ralph/${name}` }),
  });
  return {
    ...subject,
    ...site[role],
    role,
    server: site.server,
    repository: site.repository,
    draw,
    newPrd,
    /** A paused run, to use up. */
    async newRun(): Promise<string> {
      return (await api.run.start.mutate({ projectId, prds: [newPrd()], paused: true })).run.id;
    },
  };
}
export type Scene = ReturnType<typeof drawScene>;

export interface Case {
  group: string;
  name: string;
  roles: readonly Role[];
  /** Sets up what one sample needs, and gives the work to time. */
  prepare(scene: Scene): Promise<() => Promise<unknown>>;
}

/** Each name is a procedure or a command, with what sets the case apart after a comma. */
export type Inputs<Input = unknown> = Record<string, (scene: Scene) => Input | Promise<Input>>;
export const pathOf = (name: string) => name.split(",")[0] ?? "";

/** The other cases are still timed. */
export function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

/** So that nothing can be added to the product and go untimed. `untimed` has the names for each reason. */
export function requireCovered(all: string[], inputs: Inputs, untimed: Record<string, string[]> = {}): void {
  const covered = new Set([...Object.keys(inputs).map(pathOf), ...Object.values(untimed).flat()]);
  const missing = all.filter((name) => !covered.has(name));
  if (missing.length > 0) fail(`The benchmark has no input for: ${missing.join(", ")}.`);
}

/** The same input for each of these names. */
export function each(names: string, input: Inputs[string]): Inputs {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, input]));
}
