import { DONE } from "../engine/scenario";
import { makeRepository } from "../support";

/** Story A asks until its prompt has an answer, and then writes that down. Any other story just does its work. */
export const ASKER = `prompt=$(cat)
if [ "$RALPH_STORY_ID" != A ]; then echo done > "$RALPH_STORY_ID.txt"; ${DONE}; exit; fi
answer=$(printf '%s\\n' "$prompt" | sed -n '/^The person:/,$p')
if [ -n "$answer" ]; then printf '%s\\n' "$answer" > answer.txt; ${DONE}; exit; fi
echo begun > begun.txt
echo 'There are two ways.
<question>Which database? <b>Choose</b><option>Postgres</option><option>SQLite</option></question>'`;

const draft = (text) => `<draft>\n${typeof text === "string" ? text : JSON.stringify(text)}\n</draft>`;
const storyOf = (id, title, rest = "") => `### ${id}: ${title}\n\n**Acceptance Criteria:**\n- [ ] It prints\n${rest}`;
const first = `# PRD: Greetings\n\n## Overview\n\nSay hello.\n\n## User Stories\n\n${storyOf("US-001", "Say hello")}`;
export const FULL_DRAFT = `${first}\n${storyOf("US-002", "Say goodbye", "\n**Depends on:** US-001")}`;

const needs = (graph) =>
  Object.entries(graph).map(([id, dependsOn]) => ({ id, dependsOn, files: [`src/${id}.js`], why: "From the code." }));
const part = (title, after) => ({ title, description: "A half.", acceptanceCriteria: ["It prints"], after });

/** What the writer says in each step: first, and then once a person has written "again" or "mend". */
const REPLIES = {
  prd: [
    `I read the code.\n${draft(first)}\n<question>Goodbye too?<option>Yes, again</option><option>No</option></question>`,
    `It is ready.\n${draft(FULL_DRAFT)}\n<promise>COMPLETE</promise>`,
  ],
  parallel: [
    draft(needs({ A: ["B"], B: ["A"], C: [], D: [] })),
    `Now without a cycle.\n${draft(needs({ A: [], B: ["A"], C: ["A"], D: ["A"] }))}`,
  ],
  split: [draft([part("First half", []), part("Second half", [1])])],
};

export const WRITER = `turn=0; if grep -qE '^> .*(again|mend)'; then turn=1; fi
if touch probe 2>/dev/null; then echo 'The workspace can be written.'; fi
cat "replies/$RALPH_STEP-$turn"`;

export function makeWritersRepository(files = {}) {
  const replies = Object.entries(REPLIES).flatMap(([step, texts]) =>
    texts.map((text, turn) => [`replies/${step}-${turn}`, text]),
  );
  return makeRepository({ ...Object.fromEntries(replies), "src/hello.js": "", ...files });
}
