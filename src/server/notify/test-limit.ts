import { createLimit } from "../auth/rate-limit";

/** By person. A channel's address may be a stranger's, and the mail server's good name is the team's. */
export const testLimit = createLimit(20);
