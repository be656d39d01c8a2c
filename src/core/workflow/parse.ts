import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { messageOf, UserError } from "../errors";
import { cleanText, storableDeep } from "../text";
import { type Fault, findFaults } from "./faults";
import { KNOWN_KEYS, MAX_WORKFLOW_CHARS, type WorkflowFile, workflowFileSchema } from "./file-schema";
import { fromFile } from "./from-file";
import type { Origin, Workflow } from "./schema";

const MAX_PROBLEMS = 50;

export interface Problem {
  /** A warning does not keep the workflow from running. */
  severity: "error" | "warning";
  line: number;
  column: number;
  message: string;
}

/** The offset of the deepest key on the path that the text has, or of the quoted words in its value. */
function locate(document: Document, text: string, { path, quote }: Fault): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const part of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === part) : undefined;
    const next = isSeq(node) ? node.items[Number(part)] : pair?.value;
    const mark = pair?.key ?? next;
    if (!isNode(mark)) return offset;
    offset = mark.range?.[0] ?? offset;
    node = next;
  }
  const within = quote && isNode(node) ? text.slice(offset, node.range?.[1]).indexOf(quote) : -1;
  return offset + Math.max(within, 0);
}

/** `description:` with nothing after it says as little as leaving it out. An option may be just its id. */
function withoutNulls(value: unknown, parentKey = ""): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null || parentKey === "options");
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutNulls(item ?? {}, key)]));
}

/** The library's own test takes time that grows with the square of a map's size. */
function findRepeatedKeys(document: Document) {
  const repeated: { pos: [number]; message: string }[] = [];
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        const name = String(key.source);
        if (seen.has(name)) repeated.push({ pos: [key.range?.[0] ?? 0], message: `The key "${name}" is here twice` });
        seen.add(name);
      }
    },
  });
  return repeated;
}

function findIgnoredKeys(document: Document, file: WorkflowFile): Fault[] {
  const unknownIn = (path: string[], known: string[]) => {
    const node = path.length === 0 ? document.contents : document.getIn(path);
    const keys = isMap(node) ? node.items.map(({ key }) => String(key)) : [];
    return keys.filter((key) => key !== "<<" && !known.includes(key)).map((key) => [...path, key]);
  };
  return [
    ...unknownIn([], KNOWN_KEYS.workflow),
    ...Object.keys(file.prompts).flatMap((id) => unknownIn(["prompts", id], KNOWN_KEYS.step)),
  ].map((path) => ({ path, message: "This key is not known, and is ignored" }));
}

function readValue(document: Document): { file: WorkflowFile | null; faults: Fault[] } {
  let value: unknown;
  try {
    value = storableDeep(withoutNulls(document.toJS()));
  } catch (error) {
    return { file: null, faults: [{ path: [], message: `Its aliases cannot be resolved. ${messageOf(error)}` }] };
  }
  const parsed = workflowFileSchema.safeParse(value, { reportInput: true });
  if (parsed.success) return { file: parsed.data, faults: findFaults(parsed.data) };
  const faults = parsed.error.issues.map(({ path, message, input }) => ({
    path: path.map(String),
    message: input === undefined && path.length > 0 ? "It is required" : message,
  }));
  return { file: null, faults };
}

/** Everything that is wrong with a workflow's text, each in its place; and the workflow, if it can run. */
export function inspectWorkflow(source: string, origin: Origin): { workflow: Workflow | null; problems: Problem[] } {
  if (source.length > MAX_WORKFLOW_CHARS) {
    const message = `A workflow has at most ${MAX_WORKFLOW_CHARS.toLocaleString("en")} characters.`;
    return { workflow: null, problems: [{ severity: "error", line: 1, column: 1, message }] };
  }
  const text = cleanText(source);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false });
  const problemAt = (offset: number, severity: Problem["severity"], message: string): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { severity, line: Math.max(line, 1), column: Math.max(col, 1), message: message.replace(/\.?$/, ".") };
  };
  const errors = [...document.errors, ...findRepeatedKeys(document)].slice(0, MAX_PROBLEMS);
  if (errors.length > 0) {
    return { workflow: null, problems: errors.map(({ pos, message }) => problemAt(pos[0], "error", message)) };
  }
  const place = (faults: Fault[], severity: Problem["severity"]) =>
    faults.slice(0, MAX_PROBLEMS).map((fault) => {
      const where = fault.path.length > 0 ? `${fault.path.join(".")}: ` : "";
      return problemAt(locate(document, text, fault), severity, where + fault.message);
    });
  const { file, faults } = readValue(document);
  const problems = [...place(faults, "error"), ...place(file ? findIgnoredKeys(document, file) : [], "warning")];
  return {
    workflow: file && faults.length === 0 ? fromFile(file, origin) : null,
    problems: problems.sort((a, b) => a.line - b.line),
  };
}

export function describeProblem(name: string, { line, column, message }: Problem): string {
  return `${name}:${line}:${column}: ${message}`;
}

/** `name` stands for the text in an error. */
export function parseWorkflow(text: string, name: string, origin: Origin): Workflow {
  const { workflow, problems } = inspectWorkflow(text, origin);
  if (workflow) return workflow;
  const errors = problems.filter(({ severity }) => severity === "error").slice(0, 10);
  throw new UserError("bad_input", errors.map((problem) => describeProblem(name, problem)).join("\n"));
}
