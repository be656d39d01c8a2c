import type { SubagentMark } from "@/server/transcript/subagent-marks";

export interface Subagent {
  id: string;
  description: string;
  line: number;
  startedAt: number;
  endedAt: number | null;
  failed: boolean;
  /** The agent reported its start, so it will report its end too, and the call's result says nothing about that. */
  reportsEnd: boolean;
  /** Its messages and tool calls. */
  steps: { kind: "message" | "tool"; line: number; text: string }[];
  children: Subagent[];
}

export function buildSubagentTree(marks: readonly SubagentMark[]): Subagent[] {
  const roots: Subagent[] = [];
  const byId = new Map<string, Subagent>();
  for (const { kind, id, parentId, line, at, text } of marks) {
    const parent = parentId === null ? undefined : byId.get(parentId);
    if (kind === "message" || kind === "tool") {
      parent?.steps.push({ kind, line, text });
      continue;
    }
    if (kind === "ended" && id === "") for (const each of byId.values()) each.endedAt ??= at;
    let subagent = byId.get(id);
    if (!subagent && (kind === "called" || kind === "started")) {
      subagent = {
        id,
        description: text,
        line,
        startedAt: at,
        endedAt: null,
        failed: false,
        reportsEnd: false,
        steps: [],
        children: [],
      };
      byId.set(id, subagent);
      (parent?.children ?? roots).push(subagent);
    }
    if (!subagent) continue;
    if (kind === "started") Object.assign(subagent, { reportsEnd: true, endedAt: null });
    if (kind === "failed") subagent.failed = true;
    if (kind === "ended" || kind === "failed" || (kind === "returned" && !subagent.reportsEnd)) subagent.endedAt ??= at;
  }
  return roots;
}
