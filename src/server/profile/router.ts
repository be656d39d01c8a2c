import { mutation, query, router } from "../trpc/procedures";
import { assignProfile } from "./assign";
import { getCurrentProfile } from "./current";
import { listProfiles } from "./list";
import { removeProfile } from "./remove";
import { saveProfile } from "./save";

export const profileRouter = router({
  list: query(listProfiles),
  current: query(getCurrentProfile),
  save: mutation(saveProfile),
  remove: mutation(removeProfile),
  assign: mutation(assignProfile),
});
