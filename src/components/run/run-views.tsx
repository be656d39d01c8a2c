import { FileDiff, ListFilter } from "lucide-react";
import dynamic from "next/dynamic";
import { useEffect, useEffectEvent, useRef } from "react";
import { useCommands } from "@/components/commands/use-commands";
import { EmptyState, LoadingState } from "@/components/common/states";
import { Changes } from "@/components/diff/changes";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/components/ui/tabs";
import { hasEnded } from "@/core/statuses";
import { oneOf, useUrlState } from "@/lib/url-state";
import type { StoryView } from "@/protocol/views";
import { MergeQueue } from "./merge-queue";
import { RunActivity } from "./run-activity";
import { useRun } from "./run-context";
import { StoryFilter } from "./story-filter";
import { StoryList } from "./story-list";

const StoryGraph = dynamic(() => import("./story-graph"), { ssr: false, loading: () => <LoadingState /> });
const RunTimeline = dynamic(() => import("./run-timeline"), { ssr: false, loading: () => <LoadingState /> });

const RunWorkflow = dynamic(() => import("@/components/workflow/run-workflow"), {
  ssr: false,
  loading: () => <LoadingState />,
});
const RunDocuments = dynamic(() => import("@/components/workflow/run-documents"), {
  ssr: false,
  loading: () => <LoadingState />,
});

const LABELS = {
  workflow: "Workflow",
  documents: "Documents",
  list: "Stories",
  graph: "Graph",
  timeline: "Timeline",
  changes: "Changes",
  activity: "Activity",
};
type View = keyof typeof LABELS;
const ALL_VIEWS = Object.keys(LABELS) as View[];
/** The first of each is shown unless the address names another. */
const STORY_VIEWS = [...ALL_VIEWS.filter((name) => name !== "workflow" && name !== "documents"), "workflow" as const];
const STEP_VIEWS = ALL_VIEWS.filter((name) => name !== "graph");

const useViews = (): View[] => (useRun().workflow.isStoryLoop ? STORY_VIEWS : STEP_VIEWS);

export function useRunView() {
  const [url] = useUrlState();
  const views = useViews();
  return oneOf(url.get("view"), views) ?? views[0] ?? "list";
}

interface RunViewsProps {
  stories: StoryView[];
  selectedKey: string | null;
  onSelect: (key: string | null, jobId?: string | null) => void;
}

export function RunViews(props: RunViewsProps) {
  const { run, queue } = useRun();
  const [, setUrl] = useUrlState();
  const views = useViews();
  const view = useRunView();
  const root = useRef<HTMLDivElement>(null);
  const show = (next: string | undefined) => setUrl({ view: next === views[0] ? null : (next ?? null) });
  // On a phone the views lie below the output. Not before the click has ended, or it would land on something else.
  const reveal = () => root.current?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  const revealLinkedView = useEffectEvent(() => view !== views[0] && view !== "changes" && reveal());
  useEffect(() => void revealLinkedView(), []);
  useCommands([
    {
      id: "run.view",
      group: "Run",
      label: "Switch the view",
      keys: "v",
      run: () => show(views[views.indexOf(view) + 1]),
    },
  ]);

  const StoriesView = view === "graph" ? StoryGraph : view === "timeline" ? RunTimeline : StoryList;
  return (
    <Tabs ref={root} value={view} onValueChange={show} className="scroll-mt-24 flex min-h-0 min-w-0 flex-1 flex-col">
      <TabsList
        aria-label="Views of the run"
        className="overflow-x-auto px-4 [scrollbar-width:none] *:mb-0 *:-outline-offset-2 md:px-6"
      >
        {views.map((name) => (
          <TabsTrigger key={name} value={name} onClick={reveal}>
            {LABELS[name]}
          </TabsTrigger>
        ))}
      </TabsList>
      <TabsContent value={view} className="flex min-h-0 flex-1 flex-col">
        {view === "changes" ? (
          <RunChanges />
        ) : view === "workflow" ? (
          <RunWorkflow />
        ) : view === "documents" ? (
          <RunDocuments />
        ) : view === "activity" ? (
          <RunActivity />
        ) : (
          <>
            <StoryFilter />
            {props.stories.length > 0 ? (
              <StoriesView runId={run.id} {...props} />
            ) : (
              <EmptyState icon={ListFilter} title="No story matches" description="Change the filter to see more." />
            )}
          </>
        )}
      </TabsContent>
      {view !== "changes" && !hasEnded(run.status) && <MergeQueue queue={queue} onSelect={props.onSelect} />}
    </Tabs>
  );
}

function RunChanges() {
  const { run } = useRun();
  if (run.head === run.baseCommit) {
    return (
      <EmptyState
        icon={FileDiff}
        title="Nothing has landed yet"
        description="A story's work in progress is on its own page."
      />
    );
  }
  return (
    <div className="min-h-0 flex-1 p-4 md:px-6 lg:overflow-y-auto">
      <Changes runId={run.id} storyKey={null} from={run.baseCommit} to={run.head} />
    </div>
  );
}
