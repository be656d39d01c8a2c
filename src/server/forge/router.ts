import { mutation, router } from "../trpc/procedures";
import { connectForge } from "./connect";

export const forgeRouter = router({
  connect: mutation(connectForge),
});
