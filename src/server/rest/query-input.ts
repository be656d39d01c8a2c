import type { z } from "zod";
import { UserError } from "@/core/errors";

type Schema = z.core.JSONSchema._JSONSchema;

export function isTextField(field: Schema | undefined): boolean {
  if (typeof field !== "object") return false;
  return [field.type].flat().includes("string") || (field.anyOf ?? []).some(isTextField);
}

/** A query's input from an address. A text is taken as it is, and anything else is JSON. */
export function readQueryInput(parameters: URLSearchParams, { properties }: z.core.JSONSchema.JSONSchema): unknown {
  const entries = [...parameters].map(([name, text]) => {
    if (!properties || !Object.hasOwn(properties, name))
      throw new UserError("bad_input", `There is no parameter "${name}".`);
    try {
      return [name, isTextField(properties[name]) ? text : JSON.parse(text)];
    } catch (cause) {
      throw new UserError("bad_input", `${name}: Write it as JSON, such as 5, true or ["failed"].`, { cause });
    }
  });
  return properties && Object.fromEntries(entries);
}
