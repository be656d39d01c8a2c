import { expect, test } from "vitest";
import { firstPromptInput } from "@/core/prompt/preview";
import { renderPrompt } from "@/core/prompt/render";
import { builtInTemplate } from "@/core/prompt/template";
import { DEFAULT_SETTINGS } from "@/core/settings";
import { loadStoryLoop } from "@/server/workflow/built-in";

const workflow = await loadStoryLoop(".");

const userStories = [
  { id: "A", title: "Cart", passes: true },
  {
    id: "B",
    title: "Pay <now> & {{then}}",
    acceptanceCriteria: ["Takes a card", "Says thanks"],
    priority: 0,
    dependsOn: ["A"],
    labels: ["web", "api"],
  },
  { id: "C", title: "Ship", dependsOn: ["B"] },
];
const file = { path: "prd.json", text: JSON.stringify({ name: "Shop", userStories }) };

function render(promptTemplate, progress = {}) {
  const input = firstPromptInput(workflow, file, { ...DEFAULT_SETTINGS, agent: "claude", promptTemplate });
  return renderPrompt({
    ...input,
    story: { ...input.story, ...progress },
    learnings: ["Use pnpm"],
    conflicts: ["a.js"],
  });
}

test.each([
  ["{{taskId}} {{taskTitle}}", "B Pay <now> & {{then}}"],
  ["{{acceptanceCriteria}}", "- [ ] Takes a card\n- [ ] Says thanks"],
  ["{{#if priority}}P{{priority}}{{/if}} {{labels}} {{dependsOn}} {{blocks}}", "P0 web, api A C"],
  ["{{prdName}} {{prdCompletedCount}}/{{prdTotalCount}} {{agentName}} {{recentProgress}}", "Shop 1/3 claude Use pnpm"],
  ["{{prdContent}}", file.text],
  ["{{#each task.labels as |label|}}{{@index}}{{label}}{{../taskId}};{{/each}}", "0webB;1apiB;"],
  ["{{#with task}}{{id}} {{@root.prd.name}}{{/with}}{{#if epicId}}in {{epicTitle}}{{else}}.{{/if}}", "B Shop."],
])("%s is filled in, with nothing escaped", (template, expected) => {
  expect(render(template).slice(0, expected.length + 1)).toBe(`${expected}\n`);
});

test.each([
  ["Do\n  {{taskTitel}}", 'line 2, column 5: There is no variable "taskTitel". Perhaps: taskTitle.'],
  ["{{#if notes}}{{nope}}{{/if}}", '"nope"'],
  ["{{#if nope}}x{{/if}}", '"nope"'],
  ["{{task.nope}}", '"task.nope"'],
  ["{{#each criteria}}{{taskId}}{{/each}}", "write @root.taskId"],
  ["{{constructor}}", '"constructor"'],
  ["{{task}}", "several fields"],
  ["{{log taskId}}", '"log" is no helper'],
  ["{{> nope}}", 'no part "nope"'],
  ['{{#*inline "a"}}{{> a}}{{/inline}}', "cannot be used"],
  [`${"{{#each @root.criteria}}".repeat(3)}${"{{/each}}".repeat(3)}`, "Loops may be 2 deep"],
  ["{{#if notes}}", "not valid Handlebars"],
])("%j is refused", (template, cause) => expect(() => render(template)).toThrow(cause));

test("a template whose prompt would be huge is refused before it is rendered", () => {
  const template = `{{#each @root}}{{#each @root}}${"{{@root.prdContent}}".repeat(100)}{{/each}}{{/each}}`;
  expect(() => render(template)).toThrow("could grow past");
});

test("a template that leaves them out still gets a person's note, the last failure, the conflict and the way to finish", () => {
  const failure = { kind: "checks", summary: "A check failed.", evidence: "expected 2" };
  const prompt = render("Do {{taskId}}.", { step: "resolve", notes: ["Mind the tax"], failure });
  for (const part of ["Do B.", "Mind the tax", "expected 2", "a.js", "<promise>COMPLETE</promise>"])
    expect(prompt).toContain(part);
});

test("the built-in template, saved as one's own, gives the same prompt, and a review never uses one's own", () => {
  expect(render(builtInTemplate(workflow))).toBe(render(null));
  expect(render("Mine", { step: "review" })).toBe(render(null, { step: "review" }));
});
