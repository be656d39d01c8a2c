import { parseAgentLine } from "@/core/agents";
import type { AgentEvent } from "@/core/agents/events";
import type { LogStream } from "@/protocol/log";
import type { LogLine } from "@/protocol/views";
import { stylesAfter } from "./ansi";
import type { LineRange } from "./log-store";

/** How much of what subagents do is shown. */
export const DETAIL_LEVELS = ["summary", "messages", "everything"] as const;
export type DetailLevel = (typeof DETAIL_LEVELS)[number];

export type ToolCall = Extract<AgentEvent, { type: "tool_call" }>;
export type ToolResult = Extract<AgentEvent, { type: "tool_result" }>;

export interface Row {
  number: number;
  /** Undefined until it has arrived. */
  line: LogLine | undefined;
  events: AgentEvent[];
  /** Of the tool calls among `events`. */
  results: ToolResult[];
  /** 0 for the agent itself, 1 for its subagents, and so on. */
  depth: number;
  /** The terminal codes that earlier lines left in force. */
  styles: string;
  /** How many later lines went on with its message. */
  joined: number;
}

export interface RowOptions {
  /** The agent whose format the output has. Null: show the lines as they are. */
  agent: string | null;
  detail: DetailLevel;
  /** A line that is shown whatever it holds, because a link or a search points to it. */
  target: number | null;
}

const RESULT_LOOKAHEAD_LINES = 1_500;
const STYLE_LOOKBACK_LINES = 100;
const parsed = new WeakMap<LogLine, AgentEvent[]>();

function eventsOf(line: LogLine, agent: string | null): AgentEvent[] {
  if (agent === null || line.stream !== "stdout") return asText(line);
  const events = parsed.get(line) ?? parseAgentLine(agent, line.text);
  parsed.set(line, events);
  return events;
}

function asText(line: LogLine): AgentEvent[] {
  return [{ type: "plain", text: line.text }];
}

function parentOf(event: AgentEvent): string | null {
  return "parentId" in event ? event.parentId : null;
}

function isBookkeeping(event: AgentEvent): boolean {
  return event.type === "usage" || event.type === "turn" || (event.type === "result" && event.text === null);
}

/** Adds a piece of a message to the row before it, if that ends with an earlier piece. */
function joinPiece(row: Row | undefined, [piece]: AgentEvent[]): boolean {
  const last = row?.events.at(-1);
  if (!row || !piece || !last || !("isPiece" in piece && "isPiece" in last) || piece.type !== last.type) return false;
  row.events = [...row.events.slice(0, -1), { ...last, text: last.text + piece.text }];
  row.joined++;
  return true;
}

function isShown(event: AgentEvent, detail: DetailLevel): boolean {
  if (isBookkeeping(event) || event.type === "subagent") return false;
  // A result is shown inside its call.
  if (event.type === "tool_result") return false;
  if (parentOf(event) === null || detail === "everything") return true;
  return detail === "messages" && (event.type === "text" || (event.type === "tool_call" && event.startsSubagent));
}

/** Takes a log's lines in order, and gives the codes that each starts with. A note begins another program's output. */
function trackStyles(): (line: LogLine | undefined) => string {
  const open = new Map<LogStream, string>();
  return (line) => {
    if (!line || line.stream === "note") {
      open.clear();
      return "";
    }
    const before = open.get(line.stream) ?? "";
    open.set(line.stream, stylesAfter(before, line.text));
    return before;
  };
}

/** One row for each line of `range` that has something to show, or has not arrived. */
export function toRows(
  lineAt: (number: number) => LogLine | undefined,
  { from, to }: LineRange,
  { agent, detail, target }: RowOptions,
): Row[] {
  const rows: Row[] = [];
  const awaitingResult = new Map<string, Row>();
  const depths = new Map<string, number>();
  const stylesOf = trackStyles();
  for (let number = from - STYLE_LOOKBACK_LINES; number < from; number++) stylesOf(lineAt(number));
  for (let number = from; number < to + (awaitingResult.size && RESULT_LOOKAHEAD_LINES); number++) {
    const line = lineAt(number);
    const all = line ? eventsOf(line, agent) : [];
    for (const event of all) {
      if (event.type !== "tool_result") continue;
      awaitingResult.get(event.id)?.results.push(event);
      awaitingResult.delete(event.id);
    }
    if (number >= to) continue;

    const styles = stylesOf(line);
    let events = all.filter((event) => (number === target ? !isBookkeeping(event) : isShown(event, detail)));
    if (line && events.length === 0) {
      if (number !== target && line.text.trim() !== "") continue;
      events = asText(line);
    }
    if (number !== target && joinPiece(rows.at(-1), events)) continue;
    const parentId = events[0] ? parentOf(events[0]) : null;
    const depth = parentId === null ? 0 : (depths.get(parentId) ?? 1);
    const row: Row = { number, line, events, results: [], depth, styles, joined: 0 };
    for (const event of events) {
      if (event.type !== "tool_call") continue;
      awaitingResult.set(event.id, row);
      depths.set(event.id, row.depth + 1);
    }
    rows.push(row);
  }
  return rows;
}
