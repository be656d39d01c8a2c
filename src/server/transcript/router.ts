import { query, router } from "../trpc/procedures";
import { listSubagentMarks } from "./list-subagent-marks";
import { searchTranscript } from "./search";

export const transcriptRouter = router({ search: query(searchTranscript), subagents: query(listSubagentMarks) });
