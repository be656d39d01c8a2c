import { query, router } from "../trpc/procedures";
import { getFileDiff } from "./get-file";
import { listChangedFiles } from "./list-files";

export const diffRouter = router({ files: query(listChangedFiles), file: query(getFileDiff) });
