import type { AgentEvent } from "./events";
import { asFields, asList, asText, type Fields, firstText } from "./json";

const PATH_FIELDS = ["file_path", "filePath", "path", "notebook_path"];
const SUMMARY_FIELDS = ["command", "cmd", "pattern", ...PATH_FIELDS, "url", "query", "description", "prompt", "skill"];
/** Each agent has its own names for the same tools and their fields. */
const WRITING_TOOL = /^(write|create|edit|multiedit|replace)(_file)?$/i;
const BEFORE_FIELDS = ["old_string", "oldString", "old_str", "oldText"];
const AFTER_FIELDS = ["new_string", "newString", "new_str", "newText", "content", "file_text", "fileText"];

const pick = (input: Fields, names: string[]) => firstText(...names.map((name) => input[name]));

interface Call {
  id: unknown;
  name: unknown;
  input: unknown;
  parentId?: string | null;
  /** The names of the agent's tools that start a subagent. */
  subagentTools?: string[];
}

export function toolCall({ id, name, input, parentId = null, subagentTools = [] }: Call): AgentEvent {
  const fields = asFields(input);
  const changes = !WRITING_TOOL.test(asText(name)) ? [] : fields.edits ? asList(fields.edits) : [fields];
  const edits = changes
    .map(asFields)
    .map((change) => ({
      path: pick(fields, PATH_FIELDS),
      before: pick(change, BEFORE_FIELDS),
      after: pick(change, AFTER_FIELDS),
    }))
    .filter(({ before, after }) => before || after);
  return {
    type: "tool_call",
    id: asText(id),
    name: asText(name),
    summary: pick(fields, SUMMARY_FIELDS).slice(0, 300).replace(/\s+/g, " ").trim(),
    input,
    ...(edits.length > 0 && { edits }),
    startsSubagent: subagentTools.includes(asText(name)),
    parentId,
  };
}

export function toolResult(id: unknown, output: unknown, isError: boolean, parentId: string | null = null): AgentEvent {
  return { type: "tool_result", id: asText(id), output: contentText(output), isError, parentId };
}

/** A text as it is, or the texts of a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  const blocks = asList(content).map(asFields);
  return blocks.map((block) => asText(block.text) || `[${asText(block.type)}]`).join("\n");
}

/** No event for an empty text. */
export function said(text: unknown, parentId: string | null = null, type: "text" | "thinking" = "text"): AgentEvent[] {
  return asText(text) ? [{ type, text: asText(text), parentId }] : [];
}
