import { mutation, query, router } from "../trpc/procedures";
import { changeOwnSettings } from "./change-own";
import { changeProjectSettings } from "./change-project";
import { changeServerSettings } from "./change-server";
import { getLayers } from "./layers";
import { acceptProjectFile, compareProjectFile } from "./project-file";

export const settingsRouter = router({
  layers: query(getLayers),
  changeServer: mutation(changeServerSettings),
  changeOwn: mutation(changeOwnSettings),
  compareFile: query(compareProjectFile),
  acceptFile: mutation(acceptProjectFile),
  changeProject: mutation(changeProjectSettings),
});
