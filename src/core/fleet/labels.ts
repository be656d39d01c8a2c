import { z } from "zod";

const labelSchema = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.=-]{0,49}$/, "Use a label such as gpu or region=eu: up to 50 letters, digits and . _ = -");

export const labelsSchema = z.array(labelSchema).max(50);
