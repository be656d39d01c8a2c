"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useParams, useRouter } from "next/navigation";
import { type FormEvent, useState } from "react";
import { AgentPicker } from "@/components/common/agent-picker";
import { Choice } from "@/components/common/choice";
import { Field, FormError } from "@/components/common/field";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { QueryBoundary } from "@/components/common/states";
import { MentionInput } from "@/components/conversation/mention-input";
import { useUnsent } from "@/components/conversation/use-unsent";
import { Button } from "@/components/ui/button";
import { chatPath, projectPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";

function IdeaForm({ projectId, commit, skills }: { projectId: string; commit: string; skills: string[] }) {
  const router = useRouter();
  const [idea, setIdea] = useUnsent(`idea ${projectId}`);
  const [agent, setAgent] = useState<string | null>(null);
  const [skill, setSkill] = useState<string | null>(null);
  const starting = useMutation(
    useTRPC().writing.start.mutationOptions({
      meta: { inlineError: true },
      onSuccess({ run }) {
        setIdea("");
        router.push(chatPath(run.id));
      },
    }),
  );
  function submit(event: FormEvent) {
    event.preventDefault();
    starting.mutate({ projectId, idea, settings: { agent: agent ?? undefined, prdSkill: skill ?? undefined } });
  }
  return (
    <form onSubmit={submit} className="grid max-w-2xl grid-cols-1 gap-5">
      <Field
        label="What do you want to build?"
        hint="A sentence is enough. An agent reads the repository and asks you the rest, one question at a time. Type @ to point it at a file."
      >
        {(id) => <MentionInput id={id} rows={5} source={{ projectId, commit }} value={idea} onChange={setIdea} />}
      </Field>
      <div className="grid grid-cols-1 gap-5 md:grid-cols-2">
        <Field label="Agent">
          {(id) => <AgentPicker id={id} value={agent} onChange={setAgent} automaticLabel="As the project is set" />}
        </Field>
        {skills.length > 0 && (
          <Field label="PRD skill">
            {(id) => (
              <Choice
                id={id}
                options={skills.map((folder) => [folder, folder])}
                noneLabel="As the project is set"
                value={skill}
                onChange={setSkill}
              />
            )}
          </Field>
        )}
      </div>
      <FormError error={starting.error} />
      <Button
        type="submit"
        className="justify-self-start"
        disabled={!idea.trim() || starting.isPending || starting.isSuccess}
      >
        Start the chat
      </Button>
    </form>
  );
}

export function NewChatPage() {
  const { id: projectId } = useParams<{ id: string }>();
  const query = useQuery(useTRPC().writing.prepare.queryOptions({ projectId }));
  const project = { label: query.data?.projectName ?? "Project", href: projectPath(projectId) };
  return (
    <>
      <PageHeader breadcrumbs={[project]} title="Write a PRD" />
      <PageBody>
        <QueryBoundary query={query}>
          {({ commit, skills }) => <IdeaForm projectId={projectId} commit={commit} skills={skills} />}
        </QueryBoundary>
      </PageBody>
    </>
  );
}
