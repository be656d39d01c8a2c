import type { JsonSource } from "../draft";
import { isBareCommand } from "../export";
import { type Fields, fieldsOf, literalText, proseOf } from "../json/fields";
import { itemsOf, readCriteria, readEntry, readLinks } from "../json/story";
import type { JsonNode, JsonObject, Property } from "../json/tree";
import { isMadeUpId, madeUpId } from "../made-up-ids";
import type { StoryField } from "../spellings";
import { namesStories } from "../values";
import { Layout, leadOf, ObjectEdit, removeEntries } from "./json-syntax";
import type { Planned } from "./plan";
import {
  type Field,
  insertion,
  newlineOf,
  removeLines,
  type Splice,
  type Wanted,
  type Writer,
  type Written,
} from "./writer";

type Story = Written<JsonSource>;
const quote = (value: unknown) => JSON.stringify(value);

/** Changes single values, and spells what it adds as the file's other stories do. */
export class JsonWriter implements Writer<JsonSource> {
  /** For each meaning, the first property in the file that has it. */
  readonly #models: Partial<Record<StoryField, Property>> = {};
  /** How the file writes each priority, such as "high" for 1. */
  readonly #priorities = new Map<number | null, string>();

  constructor(
    private readonly text: string,
    stories: Story[],
  ) {
    for (const { source, priority } of stories.toReversed()) {
      const fields = fieldsOf("story", source.node);
      for (const [meaning, [best]] of Object.entries(fields)) this.#models[meaning as StoryField] = best;
      if (fields.priority?.[0]) this.#priorities.set(priority, this.#source(fields.priority[0].value));
    }
  }

  spanOf({ source }: Story) {
    return { start: source.start, end: source.node.end };
  }

  append(last: Story, stories: Planned[]): Splice[] {
    const { node, list, start } = last.source;
    if (node.type !== "object") return [];
    const layout = new Layout(this.text, node, start);
    const separator = this.#isLines(list) ? newlineOf(this.text) : `,${leadOf(this.text, start)}`;
    const entries = stories.map((story) => {
      const object = this.#skeleton(last, node, layout, story);
      return separator + (list.type === "object" ? layout.property(story.id, object) : object);
    });
    return [insertion(node.end, entries.join(""))];
  }

  remove(stories: Story[]): Splice[] {
    const starts = new Set(stories.map(({ source }) => source.start));
    return [...new Set(stories.map(({ source }) => source.list))].flatMap((list) =>
      this.#isLines(list)
        ? stories.map((story) => removeLines(this.text, this.spanOf(story)))
        : removeEntries(this.text, list, starts),
    );
  }

  update(story: Story, wanted: Wanted, changed: Field[]): Splice[] {
    const { node, list, start } = story.source;
    if (node.type !== "object") return [];
    const fields = fieldsOf("story", node);
    const edit = new ObjectEdit(this.text, node, new Layout(this.text, node, start));
    const write = (meaning: StoryField, key: string, value: string, [own, ...others] = fields[meaning] ?? []) => {
      edit.set(own, this.#models[meaning]?.key ?? key, value);
      edit.remove(others);
    };
    const array = (meaning: StoryField, items: string[], own = fields[meaning]?.[0]) => {
      const model = [own, this.#models[meaning]].find((property) => property && itemsOf(property.value).length > 0);
      return edit.layout.array(items, model ? /\n/.test(this.#source(model.value)) : meaning === "criteria");
    };
    const lists = [...(fields.criteria ?? []), ...(fields.steps ?? [])];
    const [criteria, ...steps] = lists.filter(({ value }) => readCriteria(value).length > 0);
    const [title, ...otherTitles] = fields.title ?? [];
    const needs = (fields.prerequisites ?? []).filter(({ value }) =>
      itemsOf(value).every((item) => namesStories(proseOf(item))),
    );

    // Without a title of its own, a story takes one from its description.
    if (changed.includes("title") || (changed.includes("description") && !title)) {
      edit.set(title, this.#models.title?.key ?? "title", quote(wanted.title));
      if (!fields.id && list.type === "array") write("id", "id", quote(wanted.id));
    }
    for (const field of changed) {
      if (field === "description") {
        const own = fields.description?.[0];
        // What the reader put after the story's own description, such as Taskmaster's details, may stay where it is.
        const start = own ? proseOf(own.value) : "";
        const rest = story.description.startsWith(start) ? story.description.slice(start.length).trim() : null;
        if (rest !== null && `\n\n${wanted.description}`.endsWith(`\n\n${rest}`)) {
          write(
            "description",
            "description",
            quote(wanted.description.slice(0, -rest.length || undefined).trim()),
            own ? [own] : [],
          );
        } else {
          write("description", "description", quote(wanted.description));
          const conditions = (fields.prerequisites ?? []).filter((property) => !needs.includes(property));
          edit.remove([...otherTitles, ...(fields.details ?? []), ...steps, ...conditions]);
        }
      } else if (field === "acceptanceCriteria") {
        const own = criteria ?? lists[0];
        const kept = new Map(
          (own?.value.type === "array" ? own.value.items : []).map((item) => [readEntry(item), item]),
        );
        const items = wanted[field].map((text) => this.#source(kept.get(text)) || quote(text));
        write("criteria", "acceptanceCriteria", array("criteria", items, own), own ? [own] : []);
      } else if (field === "priority") {
        if (wanted.priority === null) edit.remove(fields.priority ?? []);
        else
          write(
            field,
            field,
            this.#priorities.get(wanted.priority) ?? quote(wanted.priority),
            fields.priority?.slice(0, 1),
          );
      } else if (field === "dependsOn" || field === "blocks") {
        write(field, field, array(field, this.#links(fields, wanted, field)));
        if (field === "dependsOn") edit.remove(needs);
      } else if (field === "labels") {
        // A label that comes from a "category" or an "epic" stays there for as long as the story has it.
        const single = (fields.labels ?? []).filter(({ value }) => wanted.labels.includes(literalText(value)));
        const labels = wanted.labels.filter((label) => !single.some(({ value }) => literalText(value) === label));
        const [own, ...others] = (fields.labels ?? []).filter((property) => !single.includes(property));
        const isFree =
          this.#models.labels?.value.type === "array" && !single.some(({ key }) => key === this.#models.labels?.key);
        edit.set(own, (isFree && this.#models.labels?.key) || "labels", array(field, labels.map(quote)));
        edit.remove(others);
      } else if (field === "checks") {
        write(
          field,
          field,
          array(
            field,
            wanted.checks.map((check) => quote(isBareCommand(check) ? check.command : check)),
          ),
        );
      } else if (field === "notes") {
        write(field, field, quote(wanted.notes));
      }
    }
    return edit.splices();
  }

  #source(node: JsonNode | undefined): string {
    return node ? this.text.slice(node.offset, node.end) : "";
  }

  #isLines(list: JsonNode): boolean {
    return list.type === "array" && this.text[list.offset] !== "[";
  }

  #id(id: string): string {
    const model = this.#models.id?.value;
    return model?.type === "literal" && typeof model.value === "number" && /^[1-9]\d{0,14}$/.test(id) ? id : quote(id);
  }

  /** Links that hold nothing back, such as Beads' "related", stay as they are. */
  #links(fields: Fields<"story">, wanted: Wanted, field: "dependsOn" | "blocks"): string[] {
    const own = fields[field]?.[0]?.value;
    const missing = new Set(wanted[field]);
    const kept = (own?.type === "array" ? own.items : []).filter((item) =>
      readLinks(item).every(({ value }) => missing.delete(value)),
    );
    const isBeads = field === "dependsOn" && fields.issueType;
    const added = [...missing].map((id) =>
      isBeads ? quote({ issue_id: wanted.id, depends_on_id: id, type: "blocks" }) : this.#id(id),
    );
    return [...kept.map((item) => this.#source(item)), ...added];
  }

  /** The known properties of `model` in its own order, left empty. */
  #skeleton({ marks: [mark], source }: Story, model: JsonObject, layout: Layout, story: Planned): string {
    const fields = fieldsOf("story", model);
    const values = new Map<Property | undefined, string>();
    for (const meaning of ["description", "criteria", "dependsOn", "notes"] as const) {
      const own = fields[meaning]?.[0];
      values.set(own, own?.value.type === "array" ? "[]" : '""');
    }
    if (story.priority !== null) values.set(fields.priority?.[0], "null");
    values.set(fields.id?.[0], this.#id(story.id));
    values.set(fields.title?.[0], quote(story.title));
    values.set(fields.issueType?.[0], '"task"');
    if (mark)
      values.set(
        model.properties.find(({ value }) => value.offset === mark.offset),
        mark.open,
      );
    const needsId =
      !fields.id && source.list.type === "array" && !(isMadeUpId(story.id) && story.id === madeUpId(story.title));
    const properties = [
      ...(needsId ? [layout.property("id", quote(story.id))] : []),
      ...(fields.title ? [] : [layout.property("title", quote(story.title))]),
      ...model.properties.flatMap((own) => (values.has(own) ? layout.property(own.key, values.get(own) ?? "") : [])),
      ...(fields.issueType && !fields.dependsOn && story.dependsOn.length > 0
        ? [layout.property("dependencies", "[]")]
        : []),
    ];
    const [open, close] = [model.properties[0]?.keyOffset ?? 0, model.end - 1].map((at) => leadOf(this.text, at));
    return `{${open}${properties.join(`,${layout.lead}`)}${close}}`;
  }
}
