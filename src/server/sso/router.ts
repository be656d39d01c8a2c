import { mutation, query, router } from "../trpc/procedures";
import { listProviders, removeProvider, saveProvider } from "./providers";

export const ssoRouter = router({
  list: query(listProviders),
  save: mutation(saveProvider),
  remove: mutation(removeProvider),
});
