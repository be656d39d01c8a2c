/** Where people keep PRDs, as globs from the repository's root, best first. */
export const USUAL_PRD_PATHS = [
  "prd.json",
  ".ralph/prd.json",
  "scripts/ralph/prd.json",
  "ralph/prd.json",
  "tasks/prd.json",
  "plans/prd.json",
  ".ralph-tui/prd.json",
  "docs/prd.json",
  ".taskmaster/tasks/tasks.json",
  "tasks/prd-*.json",
  "{prd,PRD}.md",
  "tasks/prd-*.md",
  "{,@,.ralph/,.ralph/@}fix_plan.md",
  "IMPLEMENTATION_PLAN.md",
  ".beads/issues.jsonl",
];

/** A path whose ending fits pasted text. */
export function pathForText(text: string): string {
  const start = text.trimStart();
  if (/^\{.*\}\s*\n\s*\{/.test(start)) return ".beads/issues.jsonl";
  return /^([[{/]|$)/.test(start) ? "prd.json" : "prd.md";
}
