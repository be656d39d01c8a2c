import { mutation, query, router } from "../trpc/procedures";
import { sendTest } from "./send-test";
import { getPushStatus } from "./status";
import { subscribe } from "./subscribe";
import { unsubscribe } from "./unsubscribe";

export const pushRouter = router({
  status: query(getPushStatus),
  subscribe: mutation(subscribe),
  unsubscribe: mutation(unsubscribe),
  test: mutation(sendTest),
});
