import { type Api, giteaApi } from "gitea-js";
import type { ForgeConnection } from "./connection";
import { forgeFetch } from "./transport";

/** Gitea's default maximum. A server that is set to fewer sends fewer. */
const PAGE_SIZE = 50;

/** Load this module with a dynamic import. It serves Forgejo too. */
export function giteaClient(connection: ForgeConnection): Api<unknown> {
  return giteaApi(connection.url, { token: connection.token, customFetch: forgeFetch(connection) });
}

/** Not every list has a Link header, but each that is paged says how long it is. */
export async function allPages<Item>(
  readPage: (query: { page: number; limit: number }) => Promise<{ data: Item[] | null; headers: Headers }>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (let page = 1; ; page++) {
    const { data, headers } = await readPage({ page, limit: PAGE_SIZE });
    items.push(...(data ?? []));
    if (!data?.length || items.length >= Number(headers.get("x-total-count"))) return items;
  }
}
