import { mutation, query, router } from "../trpc/procedures";
import { addChannel, editChannel, listChannels, removeChannel } from "./channels";
import { allowPrivateHosts, getServerSettings, setMailServer } from "./server-settings";
import { testChannel } from "./test-channel";

export const notifyRouter = router({
  list: query(listChannels),
  add: mutation(addChannel),
  edit: mutation(editChannel),
  remove: mutation(removeChannel),
  test: mutation(testChannel),
  server: query(getServerSettings),
  allowPrivate: mutation(allowPrivateHosts),
  setMail: mutation(setMailServer),
});
