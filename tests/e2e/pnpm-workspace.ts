import { expect } from "@playwright/test";
import { SERVICE_PRESETS } from "@/core/project/services";
import { findProgram, git, makeRepository, runProgram } from "../support";
import { PRD, runTwoAtOnce } from "./two-at-once";

/** Just enough of Postgres's protocol, since there is no registry here to install a driver from. */
const DATABASE = `const { connect } = require("node:net");
function message(type, text) {
  const length = Buffer.alloc(4);
  length.writeInt32BE(text.length + 4);
  return Buffer.concat([Buffer.from(type), length, Buffer.from(text)]);
}
exports.query = async (sql) => {
  const { hostname, port, username } = new URL(process.env.DATABASE_URL);
  const socket = connect(port, hostname);
  socket.write(Buffer.concat([message("", "\\0\\x03\\0\\0user\\0" + username + "\\0\\0"), message("Q", sql + "\\0"), message("X", "")]));
  return Buffer.concat(await socket.toArray()).toString();
};
`;

// The table and the port can be had only once, so two jobs that shared either would fail.
const TEST = `const assert = require("node:assert");
const { execFile } = require("node:child_process");
const { readdirSync } = require("node:fs");
const { createServer } = require("node:http");
const { promisify } = require("node:util");
const { query } = require("database");

require("node:test")("the page shows what the database has", async (t) => {
  const names = readdirSync("items").sort().join();
  const answer = await query("create table item (name text); insert into item values ('" + names + "'); select '<' || name || '>' from item");
  const page = "<script>document.write(['Items', '" + /<([\\w,]+)>/.exec(answer)[1] + "'].join(': '))</script>";
  const server = createServer((request, response) => response.setHeader("content-type", "text/html").end(page)).listen(3000);
  t.after(() => server.close());
  const { stdout } = await promisify(execFile)(${JSON.stringify(findProgram("chromium"))}, ["--headless", "--no-sandbox", "--dump-dom", "http://localhost:3000"]);
  assert.ok(stdout.includes("Items: " + names), stdout);
  console.log("The page showed " + names);
});
`;

const checkout = makeRepository({
  "prd.json": PRD,
  ".gitignore": "node_modules\n",
  "package.json": JSON.stringify({ private: true, scripts: { test: "pnpm -r test" } }),
  "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
  "packages/database/package.json": JSON.stringify({ name: "database", version: "1.0.0" }),
  "packages/database/index.js": DATABASE,
  "packages/web/package.json": JSON.stringify({
    name: "web",
    scripts: { test: "node page.test.js" },
    dependencies: { database: "workspace:*" },
  }),
  "packages/web/page.test.js": TEST,
  "packages/web/items/start": "",
});
expect(await runProgram("pnpm", ["install", "--lockfile-only", "--offline"], { cwd: checkout })).toMatchObject({
  code: 0,
});
git(checkout, "add", "pnpm-lock.yaml");
git(checkout, "commit", "-m", "Lock");

const agent = "touch packages/web/items/$RALPH_STORY_ID && pnpm test && pnpm store path";
const { landed, output } = await runTwoAtOnce(checkout, agent, [SERVICE_PRESETS.Postgres]);
expect(landed).toEqual(["packages/web/items/A", "packages/web/items/B", "prd.json", "progress.txt"]);
expect(output).toContain("The page showed A,B,start");
expect(output).toContain("/ralph/home/.local/share/pnpm/store");
expect(output.match(/Set-up: pnpm install/g)).toHaveLength(1);
