import Link from "next/link";
import { useState } from "react";
import { Field } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { Notice } from "@/components/common/section";
import { StoryStatusIcon } from "@/components/common/status";
import { RelativeTime } from "@/components/common/time";
import { Input } from "@/components/ui/input";
import { Textarea } from "@/components/ui/textarea";
import { pluralise } from "@/core/format";
import { storyPath } from "@/core/page-paths";
import { blankStory } from "@/core/prd/blank-story";
import { errorCode } from "@/lib/trpc";
import { Hints } from "./hints";
import { changedFields, type StoryForm, toForm } from "./story-form";
import { type Change, type StoredPrd, type StoredStory, usePrdEdit, useStanding } from "./use-prd-edit";

interface BoxOptions {
  /** Makes it a box of several lines. */
  rows?: number;
  hint?: string;
  required?: boolean;
  type?: "number";
  placeholder?: string;
}

function PastRuns({ prd, id }: { prd: StoredPrd; id: string }) {
  const rows = prd.runs.flatMap((run) => run.stories.filter((own) => own.id === id).map((own) => ({ run, own })));
  if (rows.length === 0) return null;
  return (
    <ul aria-label="Runs of this story" className="grid gap-1 border-t pt-3 text-xs">
      {rows.map(({ run, own }) => (
        <li key={run.id} className="flex items-center gap-2">
          <StoryStatusIcon status={own.status} proof={own.proof} className="size-3.5" />
          <Link href={storyPath(run.id, own.key)} className="truncate py-1 underline underline-offset-2">
            {run.name}
          </Link>
          <span className="shrink-0 text-muted-foreground">
            {pluralise(own.iterations, "iteration")} · <RelativeTime at={run.createdAt} />
          </span>
        </li>
      ))}
    </ul>
  );
}

interface StoryDialogProps {
  prd: StoredPrd;
  /** Left out, a story is added. */
  story?: StoredStory;
  mayEdit: boolean;
  onClose: () => void;
}

export function StoryDialog({ prd, story, mayEdit, onClose }: StoryDialogProps) {
  const [opened] = useState({ story: story ?? blankStory(), version: prd.version });
  const [form, setForm] = useState(() => toForm(opened.story));
  const edit = usePrdEdit(prd, { inlineError: true });
  const standingOf = useStanding(prd);
  const latest = story && prd.stories.find(({ id }) => id === story.id);
  const fields = changedFields(opened.story, form);
  const hasClashed = Boolean(latest) && errorCode(edit.error) === "CONFLICT";
  const isUnderWay = latest && ["running", "checking", "needs_attention"].includes(standingOf(latest).status);
  const [original, theirs] = [toForm(opened.story), toForm(latest ?? opened.story)];

  function save() {
    const change: Change = story
      ? { type: "update", id: story.id, fields }
      : { type: "add", story: { ...fields, title: form.title } };
    edit.mutate({ changes: [change], baseVersion: hasClashed ? prd.version : opened.version }, { onSuccess: onClose });
  }
  function box(name: keyof StoryForm, label: string, { rows = 0, hint = "", ...rest }: BoxOptions = {}) {
    const props = {
      value: form[name],
      readOnly: !mayEdit,
      onChange: ({ target }: { target: { value: string } }) => setForm({ ...form, [name]: target.value }),
      ...rest,
    };
    const news = theirs[name] !== original[name] && theirs[name] !== form[name] && (
      <span className="wrap-anywhere whitespace-pre-wrap text-status-attention">
        Someone has just changed this to: {theirs[name] || "nothing"}
      </span>
    );
    return (
      <Field label={label} hint={news || hint}>
        {(id) =>
          rows > 0 ? <Textarea id={id} rows={rows} {...props} className="min-h-0" /> : <Input id={id} {...props} />
        }
      </Field>
    );
  }
  return (
    <FormDialog
      title={story ? story.id : "Add a story"}
      description="One story is what an agent can finish, and prove, in one sitting."
      submitLabel={hasClashed ? "Overwrite their change" : story ? "Save" : "Add"}
      busy={edit.isPending || !mayEdit}
      error={edit.error}
      onSubmit={save}
      onClose={onClose}
    >
      {isUnderWay && (
        <Notice warning>
          It is under way. A new title, description, criterion or check sends it back to an agent, with its work kept.
        </Notice>
      )}
      {box("title", "Title", { required: true })}
      {box("description", "Description", { rows: 3 })}
      {box("acceptanceCriteria", "Criteria", { rows: 4, hint: "One a line, each something that a test could see." })}
      {form.title && <Hints story={{ ...opened.story, ...fields, passes: false }} />}
      <div className="grid grid-cols-[1fr_6rem] gap-4">
        {box("dependsOn", "Depends on", { hint: "Ids, with commas between." })}
        {box("priority", "Priority", { type: "number", placeholder: "Last" })}
      </div>
      {box("labels", "Labels", { hint: "With commas between." })}
      {box("checks", "Checks of its own", { rows: 1, hint: "Commands that must exit 0, one a line." })}
      {box("notes", "Notes", { rows: 2 })}
      {story && <PastRuns prd={prd} id={story.id} />}
    </FormDialog>
  );
}
