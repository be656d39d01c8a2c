import { mutation, query, router } from "../trpc/procedures";
import { approveStory, markStoryDone, rejectStory, retryStory, skipStory, takeOverStory } from "./controls";
import { getStoryWork } from "./get-work";
import { handBackStory } from "./hand-back";
import { revertStory } from "./revert";

export const storyRouter = router({
  work: query(getStoryWork),
  retry: mutation(retryStory),
  skip: mutation(skipStory),
  markDone: mutation(markStoryDone),
  approve: mutation(approveStory),
  reject: mutation(rejectStory),
  takeover: mutation(takeOverStory),
  handback: mutation(handBackStory),
  revert: mutation(revertStory),
});
