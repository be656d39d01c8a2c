import type { DeliveryKind, Follower } from "./delivery";

export const DELIVERY_KINDS: DeliveryKind[] = [];

export const FOLLOWERS: Follower[] = [];
