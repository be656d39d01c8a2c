import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createMcpServer } from "@/mcp/server";
import type { Place } from "@/mcp/tool";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { deliverBranch } from "../git/deliver";
import { findCommit, findRepository, readBranches } from "../git/repository";
import type { Part } from "../output/terminal";
import { findProjectId } from "../project/find";
import { requireCheckout } from "../run/checkout";
import { loadPrds } from "../run/prds";
import { sendRepository } from "../run/send";

const plainText = (lines: Part[][]) =>
  lines.map((parts) => parts.map((part) => (typeof part === "string" ? part : part[1])).join("")).join("\n");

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
      readPrd: async (path) => (await loadPrds(repository.root, path === undefined ? [] : [path]))[0].file,
      fetch: async (run) => plainText(await deliverBranch(await requireCheckout(run), server, run)),
    },
  };
}

export default async function mcp() {
  serveStdio(() => createMcpServer(reach));
  await once(process.stdin, "close");
  return EXIT.ok;
}
