import { z } from "zod";

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email({ pattern: z.regexes.html5Email, error: "Enter an email address" }));

export const passwordSchema = z.string().max(1024);

const SHORTEST_PASSWORD = 8;
export const newPasswordSchema = passwordSchema.min(SHORTEST_PASSWORD, `Use at least ${SHORTEST_PASSWORD} characters`);

export const nameSchema = z
  .string()
  .trim()
  .min(1, "Enter a name")
  .max(100)
  .regex(/^\P{Cc}*$/u, "Use no control characters");

export const idSchema = z.string().regex(/^[\w-]{1,100}$/, "Give an id");
