import type { Services } from "../services";
import { hearOfIssue } from "../tracker/label/watch";
import type { ForgeConnection } from "./connection";

/** A webhook whose signature has been checked. */
export interface ForgeEvent {
  connection: ForgeConnection;
  /** As the forge's header has it: "issues", "pull_request_review", "Issue Hook" and so on. */
  name: string;
  payload: unknown;
}

/** The forge is answered once each has returned, so they only store what is due. An event may come twice, or never. */
export const forgeListeners: ((services: Services, event: ForgeEvent) => Promise<void>)[] = [hearOfIssue];
