import { Prisma } from "./generated/client";

/** Joins the conditions with AND, leaving out each `filter && sql` whose filter is not set. */
export function allOf(conditions: (Prisma.Sql | false | 0 | "" | null | undefined)[]): Prisma.Sql {
  return Prisma.join(conditions.filter(Boolean), " AND ");
}
