import { z } from "zod";
import { findAgent } from "@/core/agents";
import { visibleProjects } from "../auth/actor";
import { type Context, defineOperation } from "../operation";
import { lastDays } from "./calendar";
import { Tally } from "./tally";
import { type RunWork, readWork, type Worked } from "./work";

const bySchema = z.enum(["project", "person", "agent", "model"]);

interface Grouping {
  keyOf(run: RunWork, work: Worked): string;
  labelOf(key: string): string;
}

const agentLabel = (name: string) => findAgent(name)?.label ?? name;

function namesOf(named: { id: string; name: string }[]): Grouping["labelOf"] {
  const names = new Map(named.map(({ id, name }) => [id, name]));
  return (key) => names.get(key) ?? key;
}

async function groupingBy({ db, actor }: Context, by: z.infer<typeof bySchema>): Promise<Grouping> {
  const select = { id: true, name: true };
  switch (by) {
    case "agent":
      return { keyOf: (_run, { agent }) => agent ?? "", labelOf: agentLabel };
    case "model":
      return {
        keyOf: (_run, { agent, model }) => model ?? `(${agent})`,
        labelOf: (key) => key.replace(/^\((.*)\)$/, (_, agent) => `Default of ${agentLabel(agent)}`),
      };
    case "project":
      return {
        keyOf: ({ projectId }) => projectId,
        labelOf: namesOf(await db.project.findMany({ where: visibleProjects(actor), select })),
      };
    case "person": {
      const people = await db.user.findMany({ select, orderBy: { createdAt: "asc" } });
      // What is started with the data folder's token is the first admin's.
      const owner = people[0]?.id ?? "owner";
      return { keyOf: ({ startedById }) => startedById ?? owner, labelOf: namesOf(people) };
    }
  }
}

export const getSummary = defineOperation({
  permission: "read",
  input: z.object({
    days: z.number().int().min(1).max(366),
    by: bySchema,
    /** The group that the days and the total are narrowed to. */
    focus: z.string().max(300).nullable().default(null),
    timeZone: z.string().max(100).default("UTC"),
  }),
  async run(context, { days: count, by, focus, timeZone }) {
    const [{ start, dates, indexOf }, { keyOf, labelOf }] = await Promise.all([
      lastDays(context.db, count, timeZone),
      groupingBy(context, by),
    ]);
    const total = new Tally();
    const days = dates.map((day) => ({ day, tally: new Tally() }));
    const groups = new Map<string, Tally>();

    function addEach<Work extends Worked>(run: RunWork, list: Work[], add: (tally: Tally, work: Work) => void): void {
      for (const work of list) {
        if (work.at < start || work.agent === null) continue;
        const key = keyOf(run, work);
        let group = groups.get(key);
        if (!group) {
          group = new Tally();
          groups.set(key, group);
        }
        add(group, work);
        const day = days[indexOf(work.at)];
        if (!day || (focus !== null && key !== focus)) continue;
        add(total, work);
        add(day.tally, work);
      }
    }
    for (const run of await readWork(context, start)) {
      addEach(run, run.iterations, (tally, iteration) => tally.addIteration(iteration));
      addEach(run, run.stories, (tally, story) => tally.addStory(story));
    }

    return {
      total: total.figures(),
      days: days.map(({ day, tally }) => ({ ...tally.figures(), day })),
      groups: [...groups]
        .map(([key, tally]) => ({ ...tally.figures(), key, label: labelOf(key) }))
        .sort((a, b) => b.landed - a.landed || a.label.localeCompare(b.label)),
    };
  },
});
