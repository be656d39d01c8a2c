import { mutation, query, router } from "../trpc/procedures";
import { addCredential } from "./add";
import { assignLogin } from "./assign-login";
import { editCredential } from "./edit";
import { listCredentials } from "./list";
import { removeCredential } from "./remove";
import { retryCredential } from "./retry";

export const credentialRouter = router({
  list: query(listCredentials),
  add: mutation(addCredential),
  assignLogin: mutation(assignLogin),
  edit: mutation(editCredential),
  remove: mutation(removeCredential),
  retry: mutation(retryCredential),
});
