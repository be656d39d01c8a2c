import { Prisma } from "../database/generated/client";
import { type Actor, visibleProjectIds } from "./actor";

/** `visibleProjects` for raw SQL: a condition on the column that holds a project's id. */
export function isVisibleSql(actor: Actor, column: Prisma.Sql): Prisma.Sql {
  const ids = visibleProjectIds(actor);
  return ids ? Prisma.sql`${column} = ANY(${ids}::text[])` : Prisma.sql`TRUE`;
}
