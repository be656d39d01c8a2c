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

await text(process.stdin);
const path = `src/${title.toLowerCase().replace(/\W+/g, "-")}.js`;
const content = `export const story = "${id}";\n${scene === "retry" && !existsSync(path) ? "export {\n" : ""}`;
act({ type: "text", text: `I will read the code around this first: ${title}.` });
act({ type: "tool_use", id: "write", name: "Write", input: { file_path: path, content } });
mkdirSync("src", { recursive: true });
writeFileSync(path, content);
if (scene === "delete-test") rmSync("test/legacy-cart.test.js");
await sleep(scene === "stall" ? 3_600_000 : title.length * 90);

const result = "The story is implemented.\n<promise>COMPLETE</promise>";
act({ type: "text", text: result });
print({ type: "result", subtype: "success", is_error: false, result, total_cost_usd: title.length * 0.023 });
