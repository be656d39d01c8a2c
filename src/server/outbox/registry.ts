import { labelStart } from "../tracker/label/start";
import { trackerFollower, trackerUpdate } from "../tracker/updates";
import type { DeliveryKind, Follower } from "./delivery";

export const DELIVERY_KINDS: DeliveryKind[] = [trackerUpdate, labelStart];

export const FOLLOWERS: Follower[] = [trackerFollower];
