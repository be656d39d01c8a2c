import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { Label } from "@/components/ui/label";
import { pluralise } from "@/core/format";
import { TOPIC_LABELS, TOPICS } from "@/core/notify/news";
import { useTRPC } from "@/lib/trpc";

/** What a channel or a device is told of. */
export interface Interests {
  projectIds: string[];
  topics: string[];
}

const known = (topics: string[]) => TOPICS.filter((topic) => topics.includes(topic));

export function describeInterests({ projectIds, topics }: Interests): string {
  const labels = known(topics).map((topic) => TOPIC_LABELS[topic]);
  const projects = projectIds.length > 0 ? pluralise(projectIds.length, "project") : "All projects";
  return `${projects} · ${labels.length < TOPICS.length ? labels.join(", ") : "All news"}`;
}

interface TicksProps {
  legend: string;
  options: [value: string, label: string][];
  ticked: string[];
  onChange(ticked: string[]): void;
}

function Ticks({ legend, options, ticked, onChange }: TicksProps) {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{legend}</legend>
      <div className="grid max-h-40 grid-cols-2 gap-2 overflow-y-auto p-0.5">
        {options.map(([value, label]) => (
          <Label key={value} className="flex items-center gap-2 font-normal">
            <Checkbox
              checked={ticked.includes(value)}
              onCheckedChange={(isOn) => onChange(isOn ? [...ticked, value] : ticked.filter((each) => each !== value))}
            />
            <span className="truncate">{label}</span>
          </Label>
        ))}
      </div>
    </fieldset>
  );
}

/** The fields of a form, and what is ticked in them. */
export function useInterestFields(stored: Interests | null) {
  const projects = useQuery(useTRPC().project.list.queryOptions()).data ?? [];
  const [topics, setTopics] = useState<string[]>(stored?.topics ?? [...TOPICS]);
  const [projectIds, setProjectIds] = useState(stored?.projectIds ?? []);
  const fields = (
    <>
      <Ticks legend="Topics" options={Object.entries(TOPIC_LABELS)} ticked={topics} onChange={setTopics} />
      {projects.length > 0 && (
        <Ticks
          legend="Projects (all, if none is ticked)"
          options={projects.map(({ id, name }) => [id, name])}
          ticked={projectIds}
          onChange={setProjectIds}
        />
      )}
    </>
  );
  return { fields, interests: { projectIds, topics: known(topics) } };
}
