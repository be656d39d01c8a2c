import { mutation, query, router } from "../trpc/procedures";
import { applyMoveIn } from "./apply";
import { declineMoveIn } from "./decline";
import { applyOwnMoveIn, previewOwnMoveIn } from "./own";
import { isOfferOpen, offerMoveIn, previewMoveIn } from "./preview";

export const moveInRouter = router({
  isOpen: query(isOfferOpen),
  offer: query(offerMoveIn),
  preview: query(previewMoveIn),
  accept: mutation(applyMoveIn),
  decline: mutation(declineMoveIn),
  previewOwn: query(previewOwnMoveIn),
  acceptOwn: mutation(applyOwnMoveIn),
});
