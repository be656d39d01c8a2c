import { query, router } from "../trpc/procedures";
import { getStatus } from "./status";

export const systemRouter = router({ status: query(getStatus) });
