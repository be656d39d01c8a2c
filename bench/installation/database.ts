import pg from "pg";
import { pino } from "pino";
import { shortPathTo } from "@/node/short-path";
import { startEmbeddedPostgres } from "@/server/database/embedded-postgres";

/** Opens the database of a data folder whose server is not running. */
export async function withDatabase<Result>(home: string, use: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const postgres = await startEmbeddedPostgres({ home, shortHome: shortPathTo(home), logger: pino({ level: "warn" }) });
  const client = new pg.Client(postgres.connection);
  try {
    await client.connect();
    return await use(client);
  } finally {
    await client.end();
    await postgres.stop();
  }
}
