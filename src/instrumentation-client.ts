import { config } from "zod/v4/core";

// zod otherwise probes for eval, which the content security policy reports as a violation.
config({ jitless: true });
