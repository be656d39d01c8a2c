import { mutation, query, router } from "../trpc/procedures";
import { getStatus } from "./status";
import { wakeWorker } from "./wake";

export const systemRouter = router({ status: query(getStatus), wake: mutation(wakeWorker) });
