/** A line of issues.jsonl. */
export function bead(id, { parent = null, blockedBy = [], ...fields } = {}) {
  const link = (type) => (to) => ({ issue_id: id, depends_on_id: to, type });
  const dependencies = [...(parent ? [parent] : []).map(link("parent-child")), ...blockedBy.map(link("blocks"))];
  return { id, title: `Bead ${id}`, status: "open", priority: 2, issue_type: "task", dependencies, ...fields };
}

export const jsonl = (beads) => beads.map((each) => `${JSON.stringify(each)}\n`).join("");
