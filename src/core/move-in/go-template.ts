import { UserError } from "../errors";
import { placeOf, quote } from "../prd/refusal";

/** kylemclaren/ralph's fields, and our variables for them. */
const VARIABLES = new Map([
  [".PRD", "prdContent"],
  [".Progress", "recentProgress"],
  [".PendingCount", "prdPendingCount"],
  [".CompletedCount", "prdCompletedCount"],
  [".TotalCount", "prdTotalCount"],
  [".NextStory", "task"],
  [".NextStory.ID", "taskId"],
  [".NextStory.Title", "taskTitle"],
  [".NextStory.Description", "taskDescription"],
  [".NextStory.AcceptanceCriteria", "task.metadata.acceptanceCriteria"],
  [".NextStory.Priority", "priority"],
  [".NextStory.Notes", "notes"],
]);
const CONSTANTS = new Map([
  [".BranchName", { printed: "(the branch that is checked out)", isTrue: true }],
  [".NextStory.Passes", { printed: "false", isTrue: false }],
]);

const ACTION = /\{\{(-\s)?([\s\S]*?)(\s-)?\}\}/g;
const BLOCK = /^(if|with|range)\s+(?:(?:(\$\w+)\s*,\s*)?(\$\w+)\s*:=\s*)?(\S+)$/;

interface Scope {
  /** What "." stands for: a field's path, or "item" in a range. */
  dot: string;
  /** Go's variables, and Handlebars' names for them. */
  names: Map<string, string>;
  helper: string;
}

function fieldOf(term: string, { dot }: Scope): string {
  return term.startsWith("$.") ? term.slice(1) : term === "." ? dot : dot + term;
}

function expressionOf(term: string, scope: Scope): string | undefined {
  const field = fieldOf(term, scope);
  const variable = VARIABLES.get(field);
  if (variable) return `@root.${variable}`;
  return scope.names.get(term) ?? (field === "item" ? "this" : CONSTANTS.get(field)?.isTrue.toString());
}

/** The inside of the Handlebars tag for an action, if it has one. `scopes` has the innermost first. */
function translate(action: string, scopes: [Scope, ...Scope[]]): string | undefined {
  const [scope, outer] = scopes;
  if (action.startsWith("/*")) return "!";
  if (action === "end") return outer && `/${scopes.shift()?.helper}`;
  if (outer && /^else\b/.test(action)) {
    scope.dot = outer.dot;
    if (action === "else") return action;
    const condition = expressionOf(action.replace(/^else\s+if\s+/, ""), scope);
    return condition && `else if ${condition}`;
  }
  const [, keyword, index, item, term] = BLOCK.exec(action) ?? [];
  if (!term) return expressionOf(action, scope);
  const subject = expressionOf(term, scope);
  const isLoop = keyword === "range";
  const names = new Map(scope.names);
  if (item && subject) names.set(item, isLoop ? "this" : subject);
  if (index) names.set(index, "@index");
  const dot = isLoop ? "item" : keyword === "with" ? fieldOf(term, scope) : scope.dot;
  scopes.unshift({ dot, names, helper: isLoop ? "each" : "if" });
  return subject && `#${scopes[0].helper} ${subject}`;
}

/** A Go text/template as Handlebars. Refuses what it cannot translate, such as a function, by its line. */
export function fromGoTemplate(text: string): string {
  const refuse = (offset: number, why: string) =>
    new UserError("bad_input", `Line ${placeOf(text, offset).line}: ${why}.`);
  // Also bounds the search for each action's end.
  if (text.lastIndexOf("{{") > text.lastIndexOf("}}")) throw refuse(text.lastIndexOf("{{"), "An action is not closed");
  const scopes: [Scope, ...Scope[]] = [{ dot: "", names: new Map(), helper: "" }];
  const translated = text.replace(ACTION, (whole: string, left = "", inside: string, right = "", offset: number) => {
    const action = inside.trim();
    const constant = CONSTANTS.get(fieldOf(action, scopes[0]));
    if (constant) return constant.printed;
    const tag = translate(action, scopes);
    if (!tag) throw refuse(offset, `${quote(whole)} cannot be translated`);
    // To Handlebars, a backslash before a tag escapes it, and a third brace belongs to it.
    const [before, after] = [text[offset - 1] === "\\" ? "\\" : "", text[offset + whole.length] === "}" ? "{{!}}" : ""];
    return `${before}{{${left && "~"}${tag}${right && "~"}}}${after}`;
  });
  if (scopes.length > 1) throw refuse(text.length, "An {{end}} is missing");
  return translated;
}
