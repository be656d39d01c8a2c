import type { z } from "zod";
import { guardEntrySchema, MAX_WORKFLOW_CHARS, stepEntrySchema, workflowFileSchema } from "@/core/workflow/file-schema";
import { page } from "./markdown";
import { fieldsOf, fieldTable, jsonSchemaOf } from "./schema";

const keysOf = (schema: z.ZodType) => fieldTable("Key", fieldsOf(jsonSchemaOf(schema)));

export function workflowFormatPage(): string {
  return page("The workflow format", "src/core/workflow/file-schema.ts", [
    `A workflow is a YAML file of up to ${MAX_WORKFLOW_CHARS.toLocaleString("en-US")} characters. [Writing a workflow](../workflows.md#writing-a-workflow) has an example, the placeholders and the events.`,
    "Bold keys are required, and an unknown key is ignored with a warning. Paths are relative to the repository, and may hold `{ralph-option:ID}`.",
    "## The file",
    keysOf(workflowFileSchema),
    "## A step",
    keysOf(stepEntrySchema),
    "## A guard",
    keysOf(guardEntrySchema),
  ]);
}
