import { query, router } from "../trpc/procedures";
import { getMe } from "./me";

export const accountRouter = router({ me: query(getMe) });
