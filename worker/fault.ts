import type { JobResult } from "@/protocol/job-result";

export type FaultCode = Extract<JobResult, { kind: "fault" }>["code"];

/** A job could not be done, through no doing of its agent. The message is for a person, and names the fix. */
export class Fault extends Error {
  constructor(
    readonly code: FaultCode,
    message: string,
  ) {
    super(message);
  }
}
