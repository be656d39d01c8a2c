import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Choice } from "@/components/common/choice";
import { FormError } from "@/components/common/field";
import { Section } from "@/components/common/section";
import { TextEditor } from "@/components/common/text-editor";
import { ProjectPicker } from "@/components/project/project-picker";
import { useTRPC, useTRPCClient } from "@/lib/trpc";
import { useDebounced } from "@/lib/use-debounced";

const MAX_STORIES = 200;

/** The prompt that `text` gives for a story of a stored PRD. Without a project, the person picks one. */
export function PromptPreview({ projectId: own, text }: { projectId?: string; text: string }) {
  const [trpc, client] = [useTRPC(), useTRPCClient()];
  const [chosen, choose] = useState<{ projectId?: string; prdId?: string; storyId?: string }>({});
  const projects = useQuery(trpc.project.list.queryOptions(own ? skipToken : undefined)).data;
  const projectId = own ?? chosen.projectId ?? projects?.[0]?.id;
  const prds = useQuery(trpc.prd.list.queryOptions(projectId ? { projectId } : skipToken)).data ?? [];
  const prdId = chosen.prdId ?? prds[0]?.prdId;
  const stories = useQuery(trpc.prd.get.queryOptions(prdId ? { prdId } : skipToken)).data?.stories ?? [];
  const input = { projectId, prdId, storyId: chosen.storyId, text: useDebounced(text) };
  const { data, error } = useQuery({
    queryKey: [...trpc.settings.pathKey(), "prompt", input],
    queryFn: () => client.template.preview.mutate(input),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const problem = error ?? (data?.problem ? { message: data.problem } : null);
  return (
    <Section
      title="Preview"
      description={prdId ? "The first prompt for a story." : "On an example, until a PRD is stored."}
    >
      {problem ? <FormError error={problem} /> : <TextEditor aria-label="Prompt" value={data?.prompt ?? ""} />}
      <div className="grid grid-cols-1 gap-2 sm:auto-cols-fr sm:grid-flow-col sm:grid-cols-none">
        {!own && projectId && (
          <ProjectPicker
            aria-label="Project"
            value={projectId}
            onChange={(id) => choose({ projectId: id ?? undefined })}
          />
        )}
        {prdId && (
          <>
            <Choice
              aria-label="PRD"
              options={prds.map((prd) => [prd.prdId, prd.name])}
              value={prdId}
              onChange={(id) => choose({ projectId, prdId: id ?? undefined })}
            />
            <Choice
              aria-label="Story"
              noneLabel="The next story"
              options={stories.slice(0, MAX_STORIES).map(({ id, title }) => [id, `${id}: ${title}`])}
              value={chosen.storyId ?? null}
              onChange={(id) => choose({ projectId, prdId, storyId: id ?? undefined })}
            />
          </>
        )}
      </div>
    </Section>
  );
}
