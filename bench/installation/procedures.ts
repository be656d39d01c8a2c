import { PROCEDURES } from "@/server/rest/procedures";
import { MUTATIONS, UNTIMED_MUTATIONS } from "./mutations";
import { QUERIES } from "./queries";
import { type Case, type Inputs, pathOf, ROLES, requireCovered, type Scene, unique } from "./scene";

/** Reads the whole answer. Any other status than 200 is an error, as a refusal is quick and would flatter. */
export async function send({ server }: Scene, path: string, init: RequestInit): Promise<string> {
  const response = await fetch(server.url + path, { ...init, redirect: "manual" });
  const text = await response.text();
  if (response.status !== 200) throw new Error(`${path} answered ${response.status}: ${text.slice(0, 300)}`);
  return text;
}

export function call(scene: Scene, path: string, body: string | undefined): Promise<string> {
  const headers = { cookie: scene.cookie, "content-type": "application/json" };
  return send(scene, `/api/trpc/${path}`, { method: "POST", headers, body });
}

export const isForAdmins = (path: string) => PROCEDURES.get(path)?.permission === "server:configure";

function casesOf(type: "query" | "mutation", inputs: Inputs, untimed = {}): Case[] {
  const paths = [...PROCEDURES].flatMap(([path, procedure]) => (procedure.type === type ? path : []));
  requireCovered(paths, inputs, untimed);
  return Object.entries(inputs).map(([name, input]) => ({
    group: type,
    name,
    // The small installation has one chat, which need not be in the member's projects.
    roles: type === "mutation" || isForAdmins(pathOf(name)) || name === "writing.draft" ? ["admin"] : ROLES,
    async prepare(scene) {
      const body = JSON.stringify(await input(scene));
      return () => call(scene, pathOf(name), body);
    },
  }));
}

export const queryCases = () => casesOf("query", QUERIES);
export const mutationCases = () => casesOf("mutation", MUTATIONS, UNTIMED_MUTATIONS);

const PATHS: Inputs<string> = {
  "/api/v1/run/list": () => "",
  "/api/v1/run/get": ({ run }) => `?run=${run}`,
  "/api/v1/audit/list": ({ run }) => `?search=${run}`,
  "/api/audit.csv": ({ run }) => `?run=${run}`,
  "/api/metrics": () => "",
};

const TOOLS: Inputs = {
  ralph_list_projects: () => ({}),
  ralph_list_runs: () => ({}),
  "ralph_list_runs, search with no hit": () => ({ search: unique() }),
  ralph_list_prds: ({ projectId }) => ({ project: projectId }),
  ralph_list_tasks: ({ projectId }) => ({ project: projectId }),
  ralph_get_run: ({ run }) => ({ run }),
  ralph_read_output: ({ run }) => ({ run }),
};

/** REST and MCP go through the same procedures, so a sample of each shows what they add. */
export function transportCases(): Case[] {
  const rest = Object.entries(PATHS).map(
    ([path, query]): Case => ({
      group: "rest",
      name: path,
      roles: path === "/api/metrics" ? ["admin"] : ROLES,
      async prepare(scene) {
        const address = path + (await query(scene));
        return () => send(scene, address, { headers: { authorization: `Bearer ${scene.token}` } });
      },
    }),
  );
  const mcp = Object.entries(TOOLS).map(
    ([name, input]): Case => ({
      group: "mcp",
      name,
      roles: ROLES,
      async prepare(scene) {
        const params = { name: pathOf(name), arguments: await input(scene) };
        const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
        const headers = {
          authorization: `Bearer ${scene.token}`,
          accept: "application/json, text/event-stream",
          "content-type": "application/json",
        };
        return async () => {
          const answer = await send(scene, "/api/mcp", { method: "POST", headers, body });
          if (!answer.includes('"content"') || answer.includes('"isError":true')) throw new Error(answer);
        };
      },
    }),
  );
  return [...rest, ...mcp];
}
