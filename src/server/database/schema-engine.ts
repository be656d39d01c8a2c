import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import pg from "pg";
import { messageOf, UserError } from "@/core/errors";

// Prisma's migration engine as WebAssembly, which needs no download. Its interface is internal to Prisma,
// so everything that depends on its quirks is in this file.

export const NO_FILTERS = { externalTables: [], externalEnums: [] };

let instantiated: Promise<void> | undefined;

async function instantiate(): Promise<void> {
  const folder = dirname(createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm"));
  const { instance } = await WebAssembly.instantiate(await readFile(join(folder, "schema_engine_bg.wasm")), {
    "./schema_engine_bg.js": bindings as unknown as WebAssembly.ModuleImports,
  });
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
}

/** The adapter refuses the type "char", in which Postgres's catalogues answer. */
function relabelChars({ fields }: { fields: pg.FieldDef[] }): void {
  const { CHAR, TEXT } = pg.types.builtins;
  for (const field of fields) if (field.dataTypeID === CHAR) field.dataTypeID = TEXT;
}

class WholeScriptAdapter extends PrismaPg {
  override async connect() {
    const adapter = await super.connect();
    // Prisma's own splits a script at each semicolon, also inside a function's body.
    adapter.executeScript = async (script) => void (await adapter.underlyingDriver().query(script));
    return adapter;
  }
}

/** All that `use` does is one transaction, so a kill never leaves a migration half applied or half recorded. */
export async function withSchemaEngine<Result>(
  connection: pg.PoolConfig,
  use: (engine: SchemaEngine) => Promise<Result>,
): Promise<Result> {
  instantiated ??= instantiate();
  await instantiated;
  // One connection, as the transaction and the engine's advisory lock belong to it.
  const pool = new pg.Pool({ ...connection, max: 1, idleTimeoutMillis: 0 });
  // The adapter adds a listener each time that the engine connects, and Node would warn of a leak.
  pool.setMaxListeners(0);
  // The engine reports a failed statement only as "external connector error".
  const refusals: Error[] = [];
  pool.on("connect", (client) => {
    client.connection.prependListener("rowDescription", relabelChars);
    client.connection.prependListener("errorMessage", (refusal) => refusals.push(refusal));
  });
  try {
    await pool.query("BEGIN");
    const adapter = bindMigrationAwareSqlAdapterFactory(new WholeScriptAdapter(pool));
    const result = await use(await bindings.SchemaEngine.new({ datamodels: undefined }, () => {}, adapter));
    await pool.query("COMMIT");
    return result;
  } catch (cause) {
    throw new UserError("conflict", `The database could not be migrated: ${messageOf(refusals[0] ?? cause)}`, {
      cause,
    });
  } finally {
    await pool.end();
  }
}

/** The SQL that would make the database match the schema, or null if it does. */
export async function diffToSchema(connection: pg.PoolConfig, schema: string): Promise<string | null> {
  const files = [{ path: "schema.prisma", content: schema }];
  const { exitCode, stdout } = await withSchemaEngine(connection, (engine) =>
    engine.diff({
      from: { tag: "schemaDatasource", files, configDir: "." },
      to: { tag: "schemaDatamodel", files },
      script: true,
      exitCode: true,
      filters: NO_FILTERS,
    }),
  );
  return exitCode === 0 ? null : stdout;
}
