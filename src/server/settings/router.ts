import { mutation, query, router } from "../trpc/procedures";
import { changeProjectSettings } from "./change-project";
import { changeServerSettings } from "./change-server";
import { getLayers } from "./layers";

export const settingsRouter = router({
  layers: query(getLayers),
  changeServer: mutation(changeServerSettings),
  changeProject: mutation(changeProjectSettings),
});
