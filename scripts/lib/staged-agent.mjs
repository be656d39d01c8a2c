#!/usr/bin/env node
// Stands in for Claude Code in the screenshot: it prints that program's events, with made-up costs, and calls no model.
// STAGE maps a story's id to what happens in it: "stall", "retry" or "delete-test". Any other story just lands.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const { RALPH_STORY_ID: id, RALPH_STORY_TITLE: title, STAGE = "{}" } = process.env;
const scene = JSON.parse(STAGE)[id];
const print = (event) => console.log(JSON.stringify(event));
const act = (block) => print({ type: "assistant", message: { content: [block] } });
const say = (words) => act({ type: "text", text: words });

function use(name, input, output) {
  const call = crypto.randomUUID();
  act({ type: "tool_use", id: call, name, input });
  if (output)
    print({ type: "user", message: { content: [{ type: "tool_result", tool_use_id: call, content: output }] } });
}

function pretendToWork() {
  say("I'll look at where an order becomes paid, and at how mail is sent today.");
  use("Grep", { pattern: "markPaid" }, "src/orders.js\nsrc/payments.js");
  use("Read", { file_path: "src/orders.js" }, "export async function markPaid(order, payment) {");
  use("Read", { file_path: "src/outbox.js" }, "export function enqueue(tx, message) {");
  say(
    "The payment webhook can arrive **twice**, so the email goes through the outbox:\n\n- in the same transaction as `markPaid`\n- keyed by the order, so that a repeat sends nothing",
  );
  const before = "await db.transaction(async (tx) => {\n  await tx.orders.update(order.id, { paid: true });\n});";
  const added =
    '  await enqueue(tx, {\n    key: "confirmation:" + order.id,\n    to: order.email,\n    body: renderReceipt(order),\n  });\n});';
  use("Edit", { file_path: "src/orders.js", old_string: before, new_string: before.replace(/}\);$/, added) }, "Edited");
  say("Now the tests, including the repeated webhook.");
  use("Bash", { command: "npm test" });
}

await text(process.stdin);
const path = `src/${title.toLowerCase().replace(/\W+/g, "-")}.js`;
const content = `export const story = "${id}";\n${scene === "retry" && !existsSync(path) ? "export {\n" : ""}`;
if (scene === "stall") pretendToWork();
mkdirSync("src", { recursive: true });
writeFileSync(path, content);
if (scene === "delete-test") rmSync("test/legacy-cart.test.js");
await sleep(scene === "stall" ? 3_600_000 : title.length * 90);

const result = "The story is implemented.\n<promise>COMPLETE</promise>";
say(result);
const modelUsage = { sonnet: { inputTokens: title.length * 900, outputTokens: title.length * 90 } };
print({
  type: "result",
  subtype: "success",
  is_error: false,
  result,
  modelUsage,
  total_cost_usd: title.length * 0.023,
});
