import type { CheckResult } from "@/core/checks";
import type { Verdict } from "@/core/engine/state";
import { describePullRequest, MAX_LISTED_STORIES, type StoryEvidence } from "@/core/forge/description";
import { defuse } from "@/core/forge/inert-text";
import { keepStart, oneLine } from "@/core/text";
import { Prisma } from "../database/generated/client";
import { redactorOf } from "../engine/leaks";
import type { Pass } from "./pass";

async function readEvidence({ services: { db }, session: { state } }: Pass): Promise<Map<string, StoryEvidence>> {
  const landed = state.stories.slice(0, MAX_LISTED_STORIES).filter(({ commit }) => commit !== null);
  const jobs = await db.job.findMany({
    where: {
      runId: state.id,
      status: "finished",
      OR: [
        { kind: "checks", hook: null, commit: { in: landed.flatMap(({ commit }) => commit ?? []) } },
        { storyKey: { in: landed.map(({ key }) => key) }, iteration: { verdicts: { not: Prisma.AnyNull } } },
      ],
    },
    select: { storyKey: true, checks: true, iteration: { select: { verdicts: true } } },
    orderBy: { createdAt: "asc" },
  });
  const evidence = new Map(landed.map(({ key }): [string, StoryEvidence] => [key, { checks: [], verdicts: [] }]));
  for (const { storyKey, checks, iteration } of jobs) {
    const own = evidence.get(storyKey ?? "");
    if (own && iteration) own.verdicts = iteration.verdicts as unknown as Verdict[];
    else if (own && checks) own.checks = checks as CheckResult[];
  }
  return evidence;
}

export async function describeRun(pass: Pass): Promise<string> {
  const { session, services } = pass;
  const { publicUrl } = services.config;
  const evidence = await readEvidence(pass);
  return describePullRequest({ run: session.state, publicUrl, evidence, redact: redactorOf(session) });
}

export function titleOf({ session }: Pass): string {
  const { prds, row } = session.loaded;
  const name = prds.length === 1 ? prds[0]?.name : prds.length === 0 && session.state.stories[0]?.definition.title;
  return defuse(keepStart(oneLine(redactorOf(session)(name || row.name)), 120)) || row.branch;
}
