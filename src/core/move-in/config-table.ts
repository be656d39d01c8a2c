import { isTable, readDocument, type Table } from "../config/read-document";
import type { SettingName } from "../settings";
import type { FoundFile, Takeover } from "./takeover";

const NO_COUNTERPART = "Ralph Fleet has nothing like it";

/** A table of another tool's config file. It remembers which keys were taken, so that it can name all the others. */
export class ConfigTable {
  readonly #taken = new Set<string>();
  readonly #children: ConfigTable[] = [];

  private constructor(
    readonly takeover: Takeover,
    private readonly file: string,
    private readonly prefix: string,
    private readonly values: Table,
  ) {}

  /** Hands the file's top table to `use`. `reasons` says why a key, or every key below it, is of no use here. */
  static read(
    takeover: Takeover,
    { path, text }: FoundFile,
    reasons: Record<string, string>,
    use: (top: ConfigTable) => void,
  ) {
    return takeover.attempt(path, () => {
      const top = new ConfigTable(takeover, path, "", readDocument(path, text));
      use(top);
      top.#nameTheRest(new Map(Object.entries(reasons)));
    });
  }

  /** One of the tools ignores the case of its keys. */
  #spelling(key: string): string {
    if (Object.hasOwn(this.values, key)) return key;
    return Object.keys(this.values).find((own) => own.toLowerCase() === key.toLowerCase()) ?? key;
  }

  place(key: string): string {
    return `${this.file}, ${this.prefix}${this.#spelling(key)}`;
  }

  keys(): string[] {
    return Object.keys(this.values);
  }

  /** Leaves the key among the unused ones. */
  peek(key: string): unknown {
    return this.values[this.#spelling(key)] ?? undefined;
  }

  /** Undefined for a value of another kind, which stays among the unused ones. */
  #take<Value>(key: string, fits: (value: unknown) => value is Value): Value | undefined {
    const value = this.peek(key);
    if (value !== undefined && !fits(value)) return undefined;
    this.ignore(key);
    return value as Value | undefined;
  }

  /** A blank one counts as absent. */
  text(key: string): string | undefined {
    return this.#take(key, (value) => typeof value === "string")?.trim() || undefined;
  }

  texts(key: string): string[] {
    const isTexts = (value: unknown): value is string | string[] =>
      [value].flat().every((item) => typeof item === "string");
    return [this.#take(key, isTexts) ?? []].flat();
  }

  #child(name: string, values: Table): ConfigTable {
    const child = new ConfigTable(this.takeover, this.file, `${this.prefix}${name}.`, values);
    this.#children.push(child);
    return child;
  }

  table(key: string): ConfigTable {
    return this.#child(this.#spelling(key), this.#take(key, isTable) ?? {});
  }

  tables(key: string): ConfigTable[] {
    const list = this.#take(key, (value): value is Table[] => Array.isArray(value) && value.every(isTable)) ?? [];
    return list.map((values, index) => this.#child(`${key}[${index}]`, values));
  }

  /** Makes a setting of the key's value, if there is one. */
  into(key: string, name: SettingName, convert: (value: unknown) => unknown = (value) => value): void {
    const value = this.peek(key);
    this.ignore(key);
    if (value !== undefined && value !== "") this.takeover.set(name, convert(value), this.place(key));
  }

  /** For keys that have had their effect in another way. */
  ignore(...keys: string[]): void {
    for (const key of keys) this.#taken.add(this.#spelling(key));
  }

  skip(key: string, reason: string): void {
    this.ignore(key);
    if (this.peek(key) !== undefined) this.takeover.skip(this.place(key), reason);
  }

  /** Names the table as a whole, in place of each of its keys. */
  skipAll(reason: string): void {
    for (const key of this.keys()) this.#taken.add(key);
    if (this.keys().length > 0) this.takeover.skip(`${this.file}, ${this.prefix.slice(0, -1)}`, reason);
  }

  /** Only names, never values: one may be a token. */
  #nameTheRest(reasons: Map<string, string>): void {
    for (const [key, value] of Object.entries(this.values)) {
      if (this.#taken.has(key)) continue;
      if (isTable(value) && Object.keys(value).length > 0) this.#child(key, value);
      else {
        const parts = `${this.prefix}${key}`.replace(/\[\d+\]/g, "").split(".");
        const reason = parts.reverse().flatMap((part) => reasons.get(part) ?? [])[0];
        this.takeover.skip(`${this.file}, ${this.prefix}${key}`, reason ?? NO_COUNTERPART);
      }
    }
    for (const child of this.#children) child.#nameTheRest(reasons);
  }
}
