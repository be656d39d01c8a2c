#!/usr/bin/env node
// Stands in for Claude Code: plays the steps that script.json holds for this iteration, and prints them as stream-json.
const { mkdirSync, readFileSync, rmSync, writeFileSync } = await import("node:fs");
const { dirname } = await import("node:path");
const { setTimeout: sleep } = await import("node:timers/promises");

const { RALPH_STORY_ID, RALPH_STORY_ITERATION, RALPH_STEP, ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, ASK_PROVIDER } =
  process.env;
const script = JSON.parse(readFileSync("script.json", "utf8"));
const attempts = script[RALPH_STEP === "review" ? `review ${RALPH_STORY_ID}` : RALPH_STORY_ID] ?? script["*"];
const print = (event) => console.log(JSON.stringify(event));
let calls = 0;
let lastWords = "";

function message(type, block, parent) {
  print({ type, message: { content: [block] }, parent_tool_use_id: parent });
}

async function callTool({ tool, input, output = "", isError = false, steps = [] }, parent) {
  const id = `call_${++calls}`;
  message("assistant", { type: "tool_use", id, name: tool, input }, parent);
  await play(steps, id);
  message("user", { type: "tool_result", tool_use_id: id, content: output, is_error: isError }, parent);
}

async function play(steps, parent) {
  for (const step of steps) {
    if (step.say) {
      lastWords = step.say;
      message("assistant", { type: "text", text: step.say }, parent);
    } else if (step.write) {
      mkdirSync(dirname(step.write), { recursive: true });
      writeFileSync(step.write, step.text);
      await callTool({ tool: "Write", input: { file_path: step.write, content: step.text } }, parent);
    } else if (step.edit) {
      writeFileSync(step.edit, readFileSync(step.edit, "utf8").replace(step.before, step.after));
      const input = { file_path: step.edit, old_string: step.before, new_string: step.after };
      await callTool({ tool: "Edit", input }, parent);
    } else if (step.remove) {
      rmSync(step.remove, { force: true });
      await callTool({ tool: "Bash", input: { command: `rm ${step.remove}` } }, parent);
    } else if (step.tool) await callTool(step, parent);
    else await sleep(step.sleepMs);
  }
}

const model = "claude-sonnet-4-5";
print({ type: "system", subtype: "init", model });
// Only where the test runs a provider of its own.
if (ASK_PROVIDER) {
  const headers = { "x-api-key": ANTHROPIC_API_KEY };
  const answer = await fetch(`${ANTHROPIC_BASE_URL}/v1/messages`, { method: "POST", headers, body: "{}" });
  if (!answer.ok) {
    print({ type: "result", is_error: true, api_error_status: answer.status, result: answer.statusText });
    process.exit(1);
  }
}
await play(attempts[Number(RALPH_STORY_ITERATION) - 1] ?? attempts.at(-1), null);
const usage = { inputTokens: 4200, cacheReadInputTokens: 61000, cacheCreationInputTokens: 0, outputTokens: 1900 };
print({ type: "result", is_error: false, result: lastWords, total_cost_usd: 0.42, modelUsage: { [model]: usage } });
