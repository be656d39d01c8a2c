import { mutation, query, router } from "../trpc/procedures";
import { allowHost } from "./allow-host";
import { listBlockedHosts } from "./blocked";

export const networkRouter = router({ blocked: query(listBlockedHosts), allow: mutation(allowHost) });
