import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeRepository, startServer, temporaryFolder, writeFiles } from "../../tests/support";

const STORIES: [title: string, ...dependsOn: number[]][] = [
  ["Store carts on the server"],
  ["Validate shipping addresses"],
  ["Load tax rates by region"],
  ["Merge a guest's cart at sign-in", 1],
  ["Quote shipping for a cart", 1, 2],
  ["Show tax in the order summary", 1, 3],
  ["Retire the cookie cart", 4],
  ["Take card payments", 5, 6],
  ["Apply discount codes", 6],
  ["Send the confirmation email", 8],
  ["Refund an order", 8],
  ["Reorder in one click", 7, 9, 10],
];

const storyId = (number: number) => `US-${String(number).padStart(3, "0")}`;

function stagedPrd(name: string): string {
  const userStories = STORIES.map(([title, ...dependsOn], index) => ({
    id: storyId(index + 1),
    title,
    acceptanceCriteria: ["It is covered by a test"],
    dependsOn: dependsOn.map(storyId),
  }));
  return JSON.stringify({ name, userStories }, null, 2);
}

export function stagedRepository(): string {
  return makeRepository({
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node test/load.js" } }),
    "prd.json": stagedPrd("Checkout"),
    "src/index.js": "",
    "test/legacy-cart.test.js": "// Covers the cookie cart.\n",
    "test/load.js":
      'import fs from "node:fs";\nfor (const file of fs.readdirSync("src")) await import("../src/" + file);\n',
  });
}

/** A real server whose only `claude` is the stand-in, which comes first on its PATH. */
export function startStagedServer(slots?: number) {
  const bin = temporaryFolder("bin");
  writeFiles(bin, { "claude.mjs": readFileSync(new URL("staged-agent.mjs", import.meta.url), "utf8") });
  symlinkSync("claude.mjs", join(bin, "claude"));
  return startServer({ slots, env: { PATH: `${bin}:${process.env.PATH}` } });
}

export function stageVariables(scenes: Record<string, string>) {
  return [
    { name: "STAGE", value: JSON.stringify(scenes), isSecret: false },
    { name: "ANTHROPIC_API_KEY", value: "not-a-real-key", isSecret: true },
  ];
}
