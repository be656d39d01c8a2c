import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { splitList } from "@/lib/form";
import { type RouterInputs, useTRPC } from "@/lib/trpc";

type Prds = NonNullable<RouterInputs["run"]["start"]["prds"]>;

/** Asking may run bd or fetch the repository, so it waits until a tracker is chosen. */
export function useTrackerChoice(projectId: string, mode: string) {
  const kind = mode === "beads" || mode === "issues" ? mode : null;
  const list = useQuery(useTRPC().tracker.list.queryOptions({ projectId }, { enabled: kind !== null }));
  const [epics, setEpics] = useState<string[]>([]);
  const [texts, setTexts] = useState({ labels: "", milestone: "" });

  const found = list.data?.find((tracker) => tracker.kind === kind);
  const labels = splitList(texts.labels, ",");
  const milestone = texts.milestone.trim() || undefined;
  const prds: Prds = [];
  if (found?.isAvailable && kind === "beads") prds.push({ tracker: { kind, epics, labels } });
  if (found?.isAvailable && kind === "issues" && (milestone || labels.length > 0))
    prds.push({ tracker: { kind, labels, milestone } });
  return { kind, found, error: list.error, epics, setEpics, texts, setTexts, prds };
}
