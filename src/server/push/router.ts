import { mutation, query, router } from "../trpc/procedures";
import { chooseNews } from "./choose";
import { sendTest } from "./send-test";
import { getPushStatus } from "./status";
import { subscribe } from "./subscribe";
import { unsubscribe } from "./unsubscribe";

export const pushRouter = router({
  status: query(getPushStatus),
  subscribe: mutation(subscribe),
  choose: mutation(chooseNews),
  unsubscribe: mutation(unsubscribe),
  test: mutation(sendTest),
});
