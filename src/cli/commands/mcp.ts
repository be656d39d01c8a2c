import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createMcpServer } from "@/mcp/server";
import type { Place } from "@/mcp/tool";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { findCommit, findRepository, readBranches } from "../git/repository";
import { findProjectId } from "../project/find";
import { sendRepository } from "../run/send";

async function reach(): Promise<Place> {
  const [server, repository] = await Promise.all([connect(), findRepository()]);
  if (!repository) return { api: server.api };
  return {
    api: server.api,
    checkout: {
      findProjectId: () => findProjectId(server.api, repository),
      async send() {
        const { root } = repository;
        const [head, { defaultBranch }] = await Promise.all([findCommit(root, "HEAD"), readBranches(root)]);
        return sendRepository(server, { ...repository, head, defaultBranch });
      },
    },
  };
}

export default async function mcp() {
  serveStdio(() => createMcpServer(reach));
  await once(process.stdin, "close");
  return EXIT.ok;
}
