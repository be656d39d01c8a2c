import { z } from "zod";
import { code, codes, prose, sentences, table } from "./markdown";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface Field {
  name: string;
  schema: JsonSchema;
  isRequired: boolean;
}

export const jsonSchemaOf = (schema: z.ZodType): JsonSchema =>
  z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });

const variantsOf = (schema: JsonSchema) => schema.oneOf ?? schema.anyOf;

/** Of a union, the fields of all its variants. One that some variant can do without is not required. */
export function fieldsOf(schema: JsonSchema): Field[] {
  const variants = schema.allOf ? [schema.allOf] : (variantsOf(schema) ?? [schema]).map((variant) => [variant]);
  const properties = variants.flat().flatMap((part) => Object.entries(part.properties ?? {}));
  return [...new Set(properties.map(([name]) => name))].map((name) => {
    const forms = properties.filter(([other]) => other === name).map(([, form]) => form as JsonSchema);
    const isRequired = variants.every((parts) => parts.some(({ required }) => required?.includes(name)));
    return { name, schema: { ...forms[0], anyOf: forms }, isRequired };
  });
}

export function choicesOf(schema: JsonSchema): unknown[] {
  const choices = variantsOf(schema)?.flatMap(choicesOf) ?? schema.enum ?? (schema.const ? [schema.const] : []);
  return [...new Set(choices)];
}

export const listChoices = (choices: readonly unknown[] = []) => choices.length > 1 && `One of ${codes(choices)}`;

export const fieldName = ({ name, isRequired }: Field) => (isRequired ? `**${code(name)}**` : code(name));

/** Off, empty and absent go without saying. */
function defaultOf({ default: value }: JsonSchema): string | false {
  return Boolean(value) && typeof value !== "object" && `Default: ${code(String(value))}`;
}

export function fieldTable(heading: string, fields: Field[]): string {
  const rows = fields.map((field) => {
    const { name, schema } = field;
    if (!schema.description) throw new Error(`${name} has no description. Give its schema one with .describe().`);
    return [fieldName(field), sentences(prose(schema.description), listChoices(choicesOf(schema)), defaultOf(schema))];
  });
  return table([heading, "Meaning"], rows);
}
