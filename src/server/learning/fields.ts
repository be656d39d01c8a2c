import { z } from "zod";
import { UserError } from "@/core/errors";
import { UNSTORABLE } from "@/core/prd/limits";
import type { Transaction } from "../database/client";

export const learningTextSchema = z
  .string()
  .trim()
  .min(1, "A learning cannot be empty")
  .max(8000, "A learning has at most 8,000 characters, as it goes into prompts")
  .refine((text) => !UNSTORABLE.test(text), "A learning can hold only text");

export async function findLearning(tx: Transaction, id: string) {
  const learning = await tx.learning.findUnique({ where: { id } });
  if (!learning) throw new UserError("not_found", "That learning has been deleted.");
  return learning;
}

export async function projectOfLearning({ db }: { db: Transaction }, { id }: { id: string }) {
  return (await db.learning.findUnique({ where: { id }, select: { projectId: true } }))?.projectId ?? null;
}
