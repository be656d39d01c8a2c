import { hostname } from "node:os";
import { messageOf } from "@/core/errors";
import { pluralise } from "@/core/format";
import { dataFolder } from "@/node/home";
import type { WorkerDescription } from "@/protocol/worker";
import { connect, namedAddress, type Server, serverAt } from "../connection/connect";
import { findLocalServer } from "../connection/local";
import type { Finding } from "./finding";

const FIXES = {
  embedded: "Restart the server, and see server.log in the data folder if that does not help.",
  external: "Check RALPH_FLEET_DATABASE_URL where the server runs.",
  postgres: "It lives in the database, so fix that.",
  redis: "Check RALPH_FLEET_REDIS_URL where the server runs.",
};

export interface ServerReport {
  findings: Finding[];
  workers: (WorkerDescription & { isHere: boolean })[];
}

export async function examineServer(): Promise<ServerReport> {
  try {
    const { api, url, home } = await reach();
    const status = await api.system.status.query();
    const findings: Finding[] = [{ subject: "server", state: "ok", text: `${status.version} at ${url}` }];
    for (const subject of ["database", "queue"] as const) {
      const { kind, version, problem } = status[subject];
      const text = problem === null ? `${kind}, ${version}` : `${problem}. ${FIXES[kind]}`;
      findings.push({ subject, state: problem === null ? "ok" : "problem", text });
    }
    if (status.database.problem !== null) return { findings, workers: [] };
    const workers = (await api.worker.list.query({ refresh: true }))
      .filter(({ connected }) => connected)
      .map(({ description }) => ({ ...description, isHere: home !== null && description.name === hostname() }));
    return { findings: [...findings, describeWorkers(workers, url, status.isWorkerAsleep)], workers };
  } catch (error) {
    const unchecked = (subject: string): Finding => ({
      subject,
      state: "warning",
      text: "Not checked without the server.",
    });
    return {
      findings: [
        { subject: "server", state: "problem", text: messageOf(error) },
        unchecked("database"),
        unchecked("queue"),
      ],
      workers: [],
    };
  }
}

/** An unhealthy server is asked what ails it, where other commands would wait for it. */
async function reach(): Promise<Server> {
  const home = dataFolder();
  const local = namedAddress() ? null : await findLocalServer(home);
  return local?.state === "unready" && !local.problem.includes("is starting")
    ? serverAt(local.address, home)
    : connect();
}

function describeWorkers(workers: WorkerDescription[], url: string, isAsleep: boolean): Finding {
  if (workers.length === 0 && isAsleep)
    return { subject: "workers", state: "ok", text: "The server starts its own when a run needs it." };
  if (workers.length === 0) {
    return {
      subject: "workers",
      state: "problem",
      text: `None is connected. Start one: ralph-fleet worker --url ${url}`,
    };
  }
  const text = workers.map(({ name, slots }) => `${name} (${pluralise(slots, "slot")})`).join(", ");
  return { subject: "workers", state: "ok", text };
}
