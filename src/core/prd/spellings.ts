/** Each meaning with the ways in which people spell it, best first. Case, spaces and punctuation make no difference. */
const SPELLINGS = {
  story: {
    id: "id, story id, task id, feature id, issue id, req id, identifier, key, ticket, ref, number, no, #, №, 编号",
    title: `title, name, story, user story, task, task name, feature, summary, subject, requirement, item, text, content,
      название, задача, titre, tâche, título, tarea, titel, aufgabe, 标题, 任务, タイトル, タスク`,
    description: "description, desc, описание, descripción, descrição, descrizione, beschreibung, 描述, 説明, 설명",
    details: "details, body, goal, design, context, technical details, implementation notes",
    criteria: `acceptance criteria, acceptance, criteria, ac, acceptance tests, done when, definition of done,
      success criteria, критерии приёмки, критерии приемки, критерии готовности, critères d'acceptation,
      criterios de aceptación, critérios de aceitação, critérios de aceite, criteri di accettazione, akzeptanzkriterien,
      验收标准, 驗收標準, 受け入れ条件, 受け入れ基準, 인수 조건`,
    steps: `steps to verify, verification, verification steps, verify, validation, test strategy, test steps, steps,
      tests, test, subtasks, tasks, action items, checklist, requirements, deliverables`,
    priority: "priority, prio, order, rank, приоритет, priorité, prioridad, prioridade, priorität, 优先级, 優先度",
    done: `passes, passed, pass, passing, done, is done, completed, is completed, complete, is complete, finished,
      implemented, verified, resolved, closed, shipped, checked`,
    status: "status, state, статус, statut, état, estado, stato, 状态, 狀態, ステータス, 상태",
    dependsOn: `depends on, dependencies, dependency, depends, deps, blocked by, 
      зависимости, зависит от, dépendances, dépend de, dependencias, dependências, depende de, abhängigkeiten, 依赖, 依存`,
    /** Ids as often as prose, such as "a running database". */
    prerequisites: "prerequisites, requires, needs, after",
    blocks: "blocks",
    notes: "notes, note, заметки, notas, 备注",
    labels: "labels, label, tags, category, epic",
    checks: "checks",
    issueType: "issue type",
  },
  link: { id: "depends on id, id, task id, story id", type: "type, dependency type" },
  document: {
    name: "name, project, project name, title, feature, feature name",
    description: "description, overview, introduction, summary",
    branchName: "branch name, branch",
  },
  list: {
    stories: "user stories, stories",
    tasks: "tasks, features, requirements, issues, items, units, todos, todo, tickets, work items, backlog, bugs",
    stages: "phases, milestones, sprints, stages, iterations, waves, releases",
    groups: "epics, groups, sections, modules, categories",
  },
  /** The word before the number in a Markdown heading. */
  prefix: {
    story: "us, story, user story",
    task: "task, feature, ticket, issue, bug, задача, tâche, tarea, aufgabe, 任务",
    other: `phase, epic, ep, e, sprint, milestone, m, p, priority, step, stage, part, week, day, wave, section, v,
      version, option, appendix, fr, nfr, adr, risk, q`,
  },
  /** Markdown sections whose boxes are not tasks, beside those of criteria and notes. */
  section: {
    aside: `legend, status legend, example, examples, template, open questions, non-goals, out of scope,
      success metrics, quality gates, exit criteria`,
  },
  state: {
    done: `done, true, yes, y, 1, x, completed, complete, closed, passed, passes, pass, passing, finished, resolved,
      implemented, shipped, merged, verified, delivered, fixed, released, готово, выполнено, terminé, fait, hecho,
      completado, concluído, fertig, erledigt, 完成, 已完成, 完了, 완료, ✅, ✔, ✓, ☑, 🟢`,
    fresh: `pending, false, no, n, 0, todo, open, not started, new, backlog, planned, ready, queued, incomplete,
      not done, not implemented, à faire, pendiente, pendente, offen, не начато, 未开始, 待办, 未完成, 未着手, ⬜, ☐, 🔲, 🔴, ❌, ⏳`,
    underway: `in progress, doing, wip, started, active, ongoing, partial, partially, not, review, in review, testing,
      needs, blocked, waiting, on hold, deferred, draft, proposed, failed, fail, failing, hooked, pinned, next,
      en cours, en progreso, в работе, 进行中, 進行中, 🔄, 🚧, 🟡`,
    dropped: "cancelled, canceled, won't fix, won't do, skipped, dropped, obsolete, rejected, abandoned, superseded",
  },
  priority: {
    0: "critical, highest, urgent, blocker, критический, critique, crítica",
    1: "high, must, must have, required, высокий, haute, alta, hoch, 高",
    2: "medium, med, normal, should, should have, средний, moyenne, media, média, mittel, 中",
    3: "low, could, could have, nice to have, optional, низкий, basse, baja, baixa, niedrig, 低",
    4: "lowest, trivial, won't, won't have, backlog",
  },
  blank: { blank: "none, n/a, null, nil, nothing, no dependencies, tbd, нет, aucune, aucun, ninguna, keine, 无, なし" },
};

type Table = keyof typeof SPELLINGS;
export type Meaning<Name extends Table> = `${keyof (typeof SPELLINGS)[Name] & (string | number)}`;
export type StoryField = Meaning<"story">;

/** Longer text is prose, and is not worth normalising. */
const MAX_SPELLING_LENGTH = 60;

function normalise(word: string): string {
  if (/^[A-Za-z]+$/.test(word)) return word.toLowerCase();
  const plain = word.normalize("NFC").toLowerCase();
  return plain.replace(/[^\p{L}\p{N}]/gu, "") || plain.replace(/[\s*_`]|\uFE0F/g, "");
}

const indexes = new Map<Table, Map<string, { meaning: string; rank: number }>>();

export function lookUp<Name extends Table>(
  table: Name,
  word: string,
): { meaning: Meaning<Name>; rank: number } | undefined {
  if (word.length > MAX_SPELLING_LENGTH) return undefined;
  let index = indexes.get(table);
  if (!index) {
    const entries = Object.entries(SPELLINGS[table]).flatMap(([meaning, words]) =>
      words.split(",").map((spelling) => ({ meaning, spelling: normalise(spelling) })),
    );
    index = new Map(entries.map(({ meaning, spelling }, rank) => [spelling, { meaning, rank }]));
    indexes.set(table, index);
  }
  return (index.get(word) ?? index.get(normalise(word))) as { meaning: Meaning<Name>; rank: number } | undefined;
}

export function meaningOf<Name extends Table>(table: Name, word: string): Meaning<Name> | undefined {
  return lookUp(table, word)?.meaning;
}

/** Reads "Done (in March)" and "🟢 high, since…" by their first words, or else by their symbol. */
export function meaningOfPhrase<Name extends Table>(table: Name, phrase: string): Meaning<Name> | undefined {
  const exact = meaningOf(table, phrase);
  if (exact) return exact;
  const start = phrase.slice(0, MAX_SPELLING_LENGTH);
  const words = start.match(/\p{L}[\p{L}\p{M}']*/gu) ?? [];
  const guesses = [...[3, 2, 1].map((count) => words.slice(0, count).join("")), /\p{So}/u.exec(start)?.[0]];
  for (const guess of guesses) {
    const meaning = guess && meaningOf(table, guess);
    if (meaning) return meaning;
  }
  return undefined;
}

/** "", "-", "none" and the like. */
export function isBlank(text: string): boolean {
  return /^[\s\-–—_*`.[\]]*$/.test(text) || meaningOf("blank", text) !== undefined;
}
