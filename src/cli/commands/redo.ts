import type { ControlFlags } from "../run/control";
import { takeBack } from "./revert";

export default function redo(run: string, story: string, flags: ControlFlags) {
  return takeBack(run, { story, redo: true }, flags);
}
