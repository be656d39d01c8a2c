import { mutation, query, router } from "../trpc/procedures";
import { listMembers } from "./list";
import { setMember } from "./set";

export const memberRouter = router({ list: query(listMembers), set: mutation(setMember) });
