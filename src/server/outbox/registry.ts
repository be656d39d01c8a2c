import { newsFollower, notification } from "../notify/notification";
import { labelStart } from "../tracker/label/start";
import { trackerFollower, trackerUpdate } from "../tracker/updates";
import { triggerStart } from "../trigger/start";
import type { DeliveryKind, Follower } from "./delivery";

export const DELIVERY_KINDS: DeliveryKind[] = [notification, triggerStart, trackerUpdate, labelStart];

export const FOLLOWERS: Follower[] = [newsFollower, trackerFollower];
