import { mutation, query, router } from "../trpc/procedures";
import { createWorkerToken } from "./create";
import { limitWorkerToken } from "./limit";
import { listWorkerTokens } from "./list";
import { revokeWorkerToken } from "./revoke";
import { rotateWorkerToken } from "./rotate";

export const workerTokenRouter = router({
  list: query(listWorkerTokens),
  create: mutation(createWorkerToken),
  limit: mutation(limitWorkerToken),
  rotate: mutation(rotateWorkerToken),
  revoke: mutation(revokeWorkerToken),
});
