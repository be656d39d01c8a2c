import { environmentSchema } from "@/server/environment";
import { page } from "./markdown";
import { fieldsOf, fieldTable, jsonSchemaOf } from "./schema";

export function environmentPage(): string {
  return page("The server's environment", "src/server/environment.ts", [
    "All are optional, and an empty one counts as unset. [Configuration](../configuration.md#variables) has those of commands and workers.",
    fieldTable("Variable", fieldsOf(jsonSchemaOf(environmentSchema))),
  ]);
}
