export interface Finding {
  subject: string;
  /** "warning": some runs can start all the same. */
  state: "ok" | "warning" | "problem";
  /** With the fix, unless all is well. */
  text: string;
}
