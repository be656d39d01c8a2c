import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { AgentPicker, useInstalledAgents } from "@/components/common/agent-picker";
import { Choice } from "@/components/common/choice";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { Textarea } from "@/components/ui/textarea";
import { PROMPT_WAYS } from "@/core/agents/definition";
import { CREDENTIAL_KIND_LABELS } from "@/core/profiles/profile";
import { splitList } from "@/lib/form";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { ShareSwitch } from "./owned-row";

export type ListedProfile = RouterOutputs["profile"]["list"][number];

const WORD = { autoCapitalize: "off", spellCheck: false };
const CODE = { ...WORD, className: "min-h-14 font-mono text-xs" };

export function ProfileDialog({ existing, onClose }: { existing?: ListedProfile; onClose: () => void }) {
  const trpc = useTRPC();
  const firstInstalled = useInstalledAgents()?.[0]?.name;
  const [chosenAgent, setAgent] = useState(existing?.agent ?? null);
  const [chosenCredential, setCredential] = useState(existing?.credentialId ?? null);
  const [promptVia, setPromptVia] = useState(existing?.promptVia ?? "stdin");
  const [isShared, setShared] = useState(existing?.isShared ?? false);
  const agent = chosenAgent ?? firstInstalled ?? "claude";
  const isCommand = agent === "command";
  const credentials = useQuery(trpc.credential.list.queryOptions()).data?.filter(
    (own) => own.isUsable && own.agent === agent,
  );
  const save = useMutation(trpc.profile.save.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }));
  const submit = (field: (name: string) => string) =>
    save.mutate({
      ...{ id: existing?.id, name: field("name"), agent, isShared, credentialId: chosenCredential },
      ...(isCommand && { command: field("command"), promptVia }),
      model: field("model").trim() || null,
      flags: splitList(field("flags"), "\n"),
    });
  return (
    <FormDialog
      title={existing ? `Change ${existing.name}` : "Add a profile"}
      description="Runs that use it follow from their next iteration."
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField label="Name" name="name" required placeholder="cheap" defaultValue={existing?.name} {...WORD} />
        <Field label="Agent">
          {(id) => (
            <AgentPicker
              id={id}
              value={agent}
              onChange={(name) => {
                setAgent(name);
                setCredential(null);
              }}
            />
          )}
        </Field>
        <TextField
          label="Model"
          name="model"
          placeholder="The agent’s default"
          defaultValue={existing?.model ?? ""}
          {...WORD}
        />
        {isCommand ? (
          <Field label="Gets its prompt by">
            {(id) => (
              <Choice
                id={id}
                options={PROMPT_WAYS.map((way) => [way, way])}
                value={promptVia}
                onChange={(chosen) => setPromptVia(PROMPT_WAYS.find((way) => way === chosen) ?? "stdin")}
              />
            )}
          </Field>
        ) : (
          <Field label="Credential">
            {(id) => (
              <Choice
                id={id}
                noneLabel="The starter’s own"
                options={credentials?.map((own) => [own.id, `${own.name} (${CREDENTIAL_KIND_LABELS[own.kind]})`]) ?? []}
                value={chosenCredential}
                onChange={setCredential}
              />
            )}
          </Field>
        )}
      </div>
      {isCommand && (
        <Field label="Command">
          {(id) => <Textarea id={id} name="command" required defaultValue={existing?.command ?? ""} {...CODE} />}
        </Field>
      )}
      <Field label="Flags" hint="Added to its command line, one word a line. No secrets: they are shown and audited.">
        {(id) => <Textarea id={id} name="flags" defaultValue={existing?.flags.join("\n")} {...CODE} />}
      </Field>
      <ShareSwitch on={isShared} onChange={setShared} effect="Anyone may choose it" />
    </FormDialog>
  );
}
