import { mutation, query, router } from "../trpc/procedures";
import { invitePerson, withdrawInvitation } from "./invite";
import { issueReset } from "./issue-reset";
import { listPeople } from "./list";
import { signPersonOut } from "./sign-out";
import { updatePerson } from "./update";

export const peopleRouter = router({
  list: query(listPeople),
  invite: mutation(invitePerson),
  withdrawInvitation: mutation(withdrawInvitation),
  update: mutation(updatePerson),
  issueReset: mutation(issueReset),
  signOut: mutation(signPersonOut),
});
