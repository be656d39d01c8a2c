import { mutation, query, router } from "../trpc/procedures";
import { addNote, listNotes, withdrawNote } from "./notes";

export const steeringRouter = router({
  list: query(listNotes),
  add: mutation(addNote),
  withdraw: mutation(withdrawNote),
});
