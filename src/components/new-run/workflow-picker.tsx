import { Choice } from "@/components/common/choice";
import { Field, FormError, TextField } from "@/components/common/field";
import { Section } from "@/components/common/section";
import { Checkbox } from "@/components/ui/checkbox";
import { Label } from "@/components/ui/label";
import { Textarea } from "@/components/ui/textarea";
import type { useWorkflowChoice } from "./use-workflow-choice";

/** The workflow, and whatever it asks for: a request, options and switches. */
export function WorkflowPicker({ choice }: { choice: ReturnType<typeof useWorkflowChoice> }) {
  const { name, listed, workflow, values, switches } = choice;
  const offered = listed.map(({ id, title }): [string, string] => [id, `${id}: ${title}`]);
  return (
    <Section title="Workflow">
      <Choice
        aria-label="Workflow"
        options={listed.some(({ id }) => id === name) ? offered : [[name, name], ...offered]}
        value={name}
        onChange={choice.choose}
      />
      <FormError error={choice.error} />
      {workflow?.description && <p className="wrap-anywhere text-muted-foreground">{workflow.description}</p>}
      {choice.takesRequest && (
        <Field label="Request">
          {(id) => (
            <Textarea
              id={id}
              className="min-h-28"
              placeholder="What should be done?"
              value={choice.request}
              onChange={({ target }) => choice.setRequest(target.value)}
            />
          )}
        </Field>
      )}
      {workflow?.options.map((option) => (
        <TextField
          key={option.id}
          label={option.id}
          hint={option.help}
          autoCapitalize="off"
          spellCheck={false}
          required={option.default === null}
          placeholder={option.default === null ? "Required" : option.default && `Default: ${option.default}`}
          value={Object.hasOwn(values, option.id) ? values[option.id] : ""}
          onChange={({ target }) => choice.setValues({ ...values, [option.id]: target.value })}
        />
      ))}
      {workflow?.switches.map(({ flag, help }) => (
        <Label key={flag} className="flex items-center gap-2 font-normal">
          <Checkbox
            checked={switches.includes(flag)}
            onCheckedChange={(on) =>
              choice.setSwitches(on ? [...switches, flag] : switches.filter((other) => other !== flag))
            }
          />
          {help || flag}
        </Label>
      ))}
    </Section>
  );
}
