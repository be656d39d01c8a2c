import type { RunChange } from "@/protocol/realtime";
import type { ActivityEntry, RunDetail } from "@/protocol/views";
import type { Api } from "../connection/api";

/** A copy of a run, kept current by its changes, that reports each activity entry once, across reconnections too. */
export class RunMirror {
  private readonly reported = new Set<string>();

  constructor(
    public detail: RunDetail,
    /** Entries up to this time are history. */
    private readonly historyUntil: number,
    private readonly report: (entries: ActivityEntry[]) => void,
  ) {}

  async fetch(api: Api): Promise<void> {
    const run = this.detail.run.id;
    // In this order, so that the entries cover at least the version that was fetched.
    this.detail = await api.run.get.query({ run });
    const entries: ActivityEntry[] = [];
    let cursor: string | null = null;
    do {
      const page: { entries: ActivityEntry[]; nextCursor: string | null } = await api.run.activity.query({
        run,
        cursor,
      });
      entries.push(...page.entries.filter(({ at }) => at > this.historyUntil));
      cursor = page.entries.every(({ at }) => at > this.historyUntil) ? page.nextCursor : null;
    } while (cursor);
    this.reportNew(entries.reverse());
  }

  async apply(change: RunChange, api: Api): Promise<void> {
    const { version } = this.detail.run;
    if (change.run.version <= version) return;
    if (change.run.version > version + 1 || change.settingsChanged) return this.fetch(api);
    const stories = new Map([...this.detail.stories, ...change.stories].map((story) => [story.key, story]));
    this.detail = {
      ...this.detail,
      run: change.run,
      queue: change.queue,
      stories: [...stories.values()].sort((a, b) => a.position - b.position),
    };
    this.reportNew(change.activity);
  }

  private reportNew(entries: ActivityEntry[]): void {
    const keyOf = ({ at, storyKey, summary }: ActivityEntry) => `${at} ${storyKey} ${summary}`;
    this.report(entries.filter((entry) => !this.reported.has(keyOf(entry))));
    for (const entry of entries) this.reported.add(keyOf(entry));
  }
}
