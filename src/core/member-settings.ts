import { checkName } from "./check-name";
import type { Check } from "./checks";
import { isRecord } from "./collections";
import { UserError } from "./errors";
import type { SettingName, Settings } from "./settings";

const anyValue = () => true;
const isOff = (value: boolean) => !value;

/** What a member may choose for a run. A setting that is not listed, a new one too, takes a maintainer. */
const MEMBER_CHOICES: { [Name in SettingName]?: (value: Settings[Name], projects: Settings[Name]) => boolean } = {
  agent: anyValue,
  model: anyValue,
  profile: anyValue,
  fallbackProfiles: anyValue,
  ladder: anyValue,
  ladderFailures: anyValue,
  stepProfiles: anyValue,
  storyProfiles: anyValue,
  maxStoryCostUsd: anyValue,
  reviewAgent: anyValue,
  reviewModel: anyValue,
  prdPath: anyValue,
  prdSkill: anyValue,
  parallel: anyValue,
  redBase: anyValue,
  onFailure: anyValue,
  maxIterations: anyValue,
  maxStoryIterations: anyValue,
  maxFailures: anyValue,
  maxQuestions: anyValue,
  maxCostUsd: anyValue,
  maxRuntimeMs: anyValue,
  iterationTimeoutMs: anyValue,
  idleTimeoutMs: anyValue,
  checkTimeoutMs: anyValue,
  delayMs: anyValue,
  pullRequestDraft: anyValue,
  // These only in the direction that asks for more, or gives less.
  approval: (_point, projects) => projects === "never",
  review: (review) => review,
  push: isOff,
  landOnMain: isOff,
  tag: isOff,
  pullRequest: isOff,
  followUpReviews: isOff,
  followUpCi: isOff,
  mergeBase: isOff,
  sandbox: (sandbox) => sandbox,
  network: (network) => network === "none",
  workerLabels: (labels, projects) => projects.every((label) => labels.includes(label)),
  /** See `addChecks`. */
  checks: anyValue,
};

export function isMemberSetting(name: SettingName): boolean {
  return name in MEMBER_CHOICES;
}

/** Postgres reorders the keys of stored objects. */
function canonical(value: unknown): string | undefined {
  return JSON.stringify(value, (_key, part: unknown) =>
    isRecord(part) ? Object.fromEntries(Object.entries(part).sort(byKey)) : part,
  );
}

function byKey([a]: [string, unknown], [b]: [string, unknown]): number {
  return a < b ? -1 : 1;
}

/** The settings in which `wanted` departs from `projects` in a way that takes a maintainer. */
export function beyondMember(wanted: Partial<Settings>, projects: Settings): SettingName[] {
  function isAllowed<Name extends SettingName>(name: Name): boolean {
    const value: Settings[Name] | undefined = wanted[name];
    if (value === undefined || canonical(value) === canonical(projects[name])) return true;
    return MEMBER_CHOICES[name]?.(value, projects[name]) ?? false;
  }
  return (Object.keys(wanted) as SettingName[]).filter((name) => !isAllowed(name));
}

/** A member's checks come on top of the project's, which stay as they are. */
export function addChecks(projects: Check[], wanted: Check[]): Check[] {
  const refuse = (what: string) =>
    new UserError("forbidden", `A member can only add checks. It takes a maintainer to ${what}.`);
  if (wanted.length === 0 && projects.length > 0) throw refuse("run without the project's");
  const added = wanted.filter((check) => {
    const existing = projects.find((other) => checkName(other) === checkName(check));
    if (existing && canonical(existing) !== canonical(check)) throw refuse(`change "${checkName(check)}"`);
    return !existing;
  });
  return [...projects, ...added];
}
