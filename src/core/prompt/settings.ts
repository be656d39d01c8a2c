import { z } from "zod";
import { UNSTORABLE } from "../prd/limits";
import { cleanText } from "../text";

/** As any editor saves it, it is the same template. The server checks its syntax and its variables. */
export const promptTemplateSchema = z
  .string()
  .max(50_000, "A template has at most 50,000 characters")
  .refine((text) => text.trim() !== "", "A template cannot be empty")
  .refine((text) => !UNSTORABLE.test(text), "A template can hold only text")
  .overwrite(cleanText);
