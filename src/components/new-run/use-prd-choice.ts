import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { useFoundPrds } from "@/components/project/use-found-prds";
import { useTrackerChoice } from "@/components/tracker/use-tracker-choice";
import { pluralise } from "@/core/format";
import { type RouterInputs, useTRPC } from "@/lib/trpc";

interface PrdOption {
  /** A stored PRD's id, or the path of a file in the repository. */
  key: string;
  name: string;
  path: string;
  detail: string;
  storedId?: string;
}

function usePrdOptions(projectId: string, wantedId: string | null) {
  const found = useFoundPrds(projectId);
  const stored = useQuery(useTRPC().prd.list.queryOptions({ projectId }));
  const files = found.data ?? [];
  const options: PrdOption[] = files.map(({ path, name, storyCount, doneCount }) => ({
    key: path,
    name,
    path,
    detail: `${storyCount - doneCount} of ${storyCount} open`,
  }));
  for (const { prdId: id, path, name, storyCount, version } of stored.data ?? []) {
    // Its first version is most likely the repository's file itself.
    const isListed = version === 1 && options.some((option) => option.path === path && option.name === name);
    if (id === wantedId || !isListed)
      options.push({
        key: id,
        name,
        path,
        storedId: id,
        detail: `version ${version}, ${pluralise(storyCount, "story")}`,
      });
  }
  const suggested = files.find(({ storyCount, doneCount }) => doneCount < storyCount)?.path;
  return { options, suggested, loading: found.isPending || stored.isPending, error: found.error ?? stored.error };
}

export function usePrdChoice(projectId: string) {
  const params = useSearchParams();
  const { options, suggested, loading, error } = usePrdOptions(projectId, params.get("prd"));
  const [ticked, setTicked] = useState<string[] | null>(null);
  const [chosenMode, setMode] = useState<string | null>(null);
  const [pasted, setPasted] = useState({ path: "prd.json", text: "" });

  const mode = chosenMode ?? (loading || options.length > 0 ? "pick" : "paste");
  const keys = ticked ?? [params.get("prd") ?? params.get("path") ?? suggested ?? ""];
  const picked = options
    .filter(({ key }) => keys.includes(key))
    .map(({ path, storedId }) => (storedId ? { prdId: storedId } : { path }));
  const tracker = useTrackerChoice(projectId, mode);
  const chosen = mode === "pick" ? picked : pasted.text.trim() ? [pasted] : [];
  const prds: RouterInputs["run"]["start"]["prds"] = tracker.kind ? tracker.prds : chosen;
  function tick({ key, path }: Pick<PrdOption, "key" | "path">, on: boolean) {
    // The run branch can hold only one file at a path.
    const others = options.filter((other) => keys.includes(other.key) && other.path !== path).map((other) => other.key);
    setTicked(on ? [...others, key] : others);
  }
  return { options, loading, error, mode, setMode, keys, tick, pasted, setPasted, tracker, prds };
}
