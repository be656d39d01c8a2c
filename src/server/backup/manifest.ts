import { z } from "zod";

/** What a backup holds. Beside these two, it has the secrets key and the kept folders under their usual names. */
export const MANIFEST_FILE = "manifest.json";
export const TABLES_FOLDER = "database";

/** The folders of the data folder that hold data. The rest is caches, or belongs to one machine. */
export const KEPT_FOLDERS = ["hubs", "evidence"];

const tableSchema = z.object({ name: z.string().regex(/^\w+$/), columns: z.array(z.string()), rows: z.int() });
export type DumpedTable = z.infer<typeof tableSchema>;

export const manifestSchema = z.object({
  /** Of Ralph Fleet, when it last opened the data. */
  version: z.string(),
  createdAt: z.iso.datetime(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
  tables: z.array(tableSchema),
});
export type Manifest = z.infer<typeof manifestSchema>;
