import { mutation, router } from "../trpc/procedures";
import { startSample } from "./start";

export const sampleRouter = router({
  start: mutation(startSample),
});
