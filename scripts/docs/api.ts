import type { z } from "zod";
import { TOOLS } from "@/mcp/server";
import { PROCEDURES } from "@/server/rest/procedures";
import { code, page, prose, sentences, table } from "./markdown";
import { choicesOf, fieldName, fieldsOf, jsonSchemaOf, listChoices } from "./schema";

const inputOf = (schema: z.ZodType) => fieldsOf(jsonSchemaOf(schema));

export function restPage(): string {
  const rows = [...PROCEDURES].map(([path, { type, permission, input }]) => [
    code(`${type === "query" ? "GET" : "POST"} /${path.replace(".", "/")}`),
    code(permission),
    inputOf(input).map(fieldName).join(", "),
  ]);
  return page("REST operations", "src/server/router.ts", [
    "Paths are under `/api/v1`, and bold fields are required. `GET /api/v1/openapi.json` has each field's type and limits. [CLI and API](../cli-and-api.md#rest) shows how to call them, and [access.ts](../../src/core/access.ts) who has which permission. An operation may ask for more, depending on its input.",
    table(["Operation", "Permission", "Input"], rows),
  ]);
}

export function mcpPage(): string {
  const sections = Object.entries(TOOLS).flatMap(([name, { description, input, isReadOnly }]) => {
    const fields = inputOf(input).map((field) =>
      `- ${fieldName(field)} ${sentences(prose(field.schema.description ?? ""), listChoices(choicesOf(field.schema)))}`.trim(),
    );
    return [`## ${code(name)}`, sentences(prose(description), isReadOnly && "It changes nothing"), fields.join("\n")];
  });
  return page("MCP tools", "src/mcp", [
    "Bold inputs are required. [CLI and API](../cli-and-api.md#mcp) says how to connect.",
    ...sections.filter(Boolean),
  ]);
}
