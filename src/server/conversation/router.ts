import { mutation, query, router } from "../trpc/procedures";
import { answerQuestion } from "./answer";
import { completeProjectPath, completeRunPath } from "./complete-path";
import { listMessages } from "./list-messages";

export const conversationRouter = router({
  messages: query(listMessages),
  answer: mutation(answerQuestion),
  runPaths: query(completeRunPath),
  projectPaths: query(completeProjectPath),
});
