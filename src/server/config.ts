export interface Config {
  /** The data folder. */
  home: string;
  /** The folder of package.json, where workflows/ and examples/ lie. */
  packageRoot: string;
  /** Where people reach the server, without a closing slash. Every link is made from it. */
  publicUrl: string;
  /** The address ranges whose X-Forwarded-For is believed. */
  trustedProxies: string[];
  /** Null: the server runs a Postgres of its own. */
  databaseUrl: string | null;
  /** Null: the queue lives in Postgres. */
  redisUrl: string | null;
  /** Null: it never looks for a newer release. */
  releasesUrl: string | null;
  leaseMs: number;
  /** The secret part of the link that creates the first account. New at each start. */
  setupToken: string;
}
