import Handlebars from "handlebars";
import { isRecord } from "../collections";
import { messageOf, UserError } from "../errors";
import { listSome } from "../text";

/** Loops within loops multiply, and the server renders a prompt in one go. */
const MAX_LOOP_DEPTH = 2;
const MAX_CHARACTERS = 10_000_000;
const BLOCKS = ["if", "unless", "each", "with"];

const itemsOf = (value: unknown): unknown[] => (typeof value === "object" ? Object.values(value ?? {}) : []);

const longest = (items: unknown[]) =>
  items.map(String).reduce((most, text) => (text.length > most.length ? text : most), "");

function refuse({ loc }: hbs.AST.Node, cause: string): never {
  throw new UserError("bad_input", `The template, line ${loc.start.line}, column ${loc.start.column + 1}: ${cause}`);
}

/** Follows each name through `values`, whose shape says what exists. Every list in it holds text. */
class Inspector extends Handlebars.Visitor {
  readonly used = new Set<string>();
  /** The innermost last. */
  readonly #contexts: unknown[];
  readonly #parameters: Map<string, unknown>[] = [];
  #loops = 0;
  /** How often the place in hand is rendered, and at most how long the prompt is up to there. */
  #repeats = 1;
  #length = 0;

  constructor(
    private readonly values: object,
    private readonly partials: Record<string, string>,
  ) {
    super();
    this.#contexts = [values];
  }

  override MustacheStatement(node: hbs.AST.MustacheStatement): void {
    const value = node.params.length > 0 || node.hash ? this.#lookUp(node) : this.#valueOf(node.path);
    if (isRecord(value)) refuse(node, "This has several fields. Name one, as in task.title.");
    this.#count(node, String(value).length);
  }

  override ContentStatement(node: hbs.AST.ContentStatement): void {
    this.#count(node, node.value.length);
  }

  #count(node: hbs.AST.Node, length: number): void {
    this.#length += (length + 1) * this.#repeats;
    if (this.#length > MAX_CHARACTERS) refuse(node, "The prompt could grow past 10,000,000 characters.");
  }

  #lookUp(node: hbs.AST.SubExpression | hbs.AST.MustacheStatement): string {
    const name = "original" in node.path ? node.path.original : "";
    if (name !== "lookup" || node.params.length !== 2) {
      refuse(node, `"${name}" is no helper here. There are #${BLOCKS.join(", #")} and lookup.`);
    }
    return longest(node.params.flatMap((parameter) => itemsOf(this.#valueOf(parameter))));
  }

  override BlockStatement(node: hbs.AST.BlockStatement): void {
    const { path, params, program, inverse } = node;
    const isHelper = BLOCKS.includes(path.original);
    if (params.length !== Number(isHelper)) {
      refuse(
        node,
        isHelper
          ? `#${path.original} takes one variable.`
          : `"${path.original}" is no helper here. There are #${BLOCKS.join(", #")} and lookup.`,
      );
    }
    const value = this.#valueOf(params[0] ?? path);
    const isLoop = path.original === "each" || (!isHelper && Array.isArray(value));
    const isCondition = path.original === "if" || path.original === "unless";
    const inner = isLoop ? longest(itemsOf(value)) : value;
    const repeats = this.#repeats;
    if (isLoop) this.#repeats *= Math.max(itemsOf(value).length, 1);
    this.#count(node, 0);
    this.#loops += Number(isLoop);
    if (this.#loops > MAX_LOOP_DEPTH) refuse(node, `Loops may be ${MAX_LOOP_DEPTH} deep.`);
    if (!isCondition) this.#contexts.push(inner);
    this.#parameters.push(new Map((program?.blockParams ?? []).map((name) => [name, inner])));
    if (program) this.accept(program);
    this.#parameters.pop();
    if (!isCondition) this.#contexts.pop();
    this.#loops -= Number(isLoop);
    this.#repeats = repeats;
    if (inverse) this.accept(inverse);
  }

  override PartialStatement(node: hbs.AST.PartialStatement): void {
    const name = "original" in node.name ? String(node.name.original) : "";
    if (!Object.hasOwn(this.partials, name) || node.params.length > 0 || node.hash) {
      refuse(node, `There is no part "${name}". There are: ${Object.keys(this.partials).join(", ")}.`);
    }
    if (this.#contexts.length > 1) refuse(node, "A part cannot stand inside #each or #with.");
    this.accept(Handlebars.parse(this.partials[name] ?? ""));
  }

  override PartialBlockStatement = refuseFeature;
  override Decorator = refuseFeature;
  override DecoratorBlock = refuseFeature;

  #valueOf(node: hbs.AST.Expression): unknown {
    if (node.type === "SubExpression") return this.#lookUp(node as hbs.AST.SubExpression);
    if (node.type !== "PathExpression") return "original" in node ? String(node.original) : "";
    const { data, depth, parts, original } = node as hbs.AST.PathExpression;
    const [first = ""] = parts;
    if (data && first !== "root") {
      return this.#loops > 0 && /^(index|key|first|last)$/.test(first)
        ? ""
        : refuse(node, `There is no variable "${original}".`);
    }
    const parameters = this.#parameters.findLast((names) => names.has(first));
    let value = data ? this.values : parameters ? parameters.get(first) : this.#contexts.at(-1 - depth);
    for (const part of parts.slice(data || parameters ? 1 : 0)) {
      if (value === this.values) this.used.add(part);
      if (isRecord(value) && Object.hasOwn(value, part)) value = value[part];
      else if (/^(length|\d+)$/.test(part) && (Array.isArray(value) || typeof value === "string"))
        value = longest(itemsOf(value));
      else refuse(node, `There is no variable "${original}".${this.#advice(value, part)}`);
    }
    return value;
  }

  #advice(owner: unknown, name: string): string {
    if (owner !== this.values && Object.hasOwn(this.values, name)) return ` Inside this block, write @root.${name}.`;
    const names = isRecord(owner) ? Object.keys(owner) : [];
    const fold = (text: string) => text.toLowerCase().replaceAll("_", "");
    const alike = names.filter(
      (known) => fold(known).slice(0, 5) === fold(name).slice(0, 5) || fold(known).includes(fold(name)),
    );
    return alike.length > 0 ? ` Perhaps: ${listSome(alike)}.` : "";
  }
}

function refuseFeature(node: hbs.AST.Node): void {
  refuse(node, "Decorators and partial blocks cannot be used here.");
}

/** The variables that a template uses. Throws a UserError for bad syntax, a name that `values` lacks, or a huge result. */
export function inspectTemplate(text: string, values: object, partials: Record<string, string>): Set<string> {
  const inspector = new Inspector(values, partials);
  try {
    inspector.accept(Handlebars.parse(text));
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      "bad_input",
      `The template is not valid Handlebars. ${messageOf(error).replace(/\nExpecting .*/s, "")}`,
    );
  }
  return inspector.used;
}
