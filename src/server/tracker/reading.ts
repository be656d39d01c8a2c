import { parsePrd } from "@/core/prd/parse";
import type { TrackerQuery } from "@/core/tracker/query";
import { type Backlog, toPrdFile } from "@/core/tracker/stories";
import type { Reading } from "./tracker";

export function toReading(query: TrackerQuery, place: string, backlog: Backlog): Reading {
  const file = toPrdFile(query, backlog);
  const link = { query, place, ids: backlog.stories.map(({ id }) => id) };
  return { ...file, prd: parsePrd(file), notices: backlog.notices, link };
}
