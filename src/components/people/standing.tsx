import { Choice } from "@/components/common/choice";
import { Field } from "@/components/common/field";

export interface Standing {
  isAdmin: boolean;
  canCreateProjects: boolean;
}

export const ORDINARY: Standing = { isAdmin: false, canCreateProjects: false };

const STANDINGS = {
  projects: { label: "Their projects only", hint: "They see the projects that they are put in.", value: ORDINARY },
  creator: {
    label: "May add projects",
    hint: "They maintain what they add, so they can run code on the workers and spend money.",
    value: { isAdmin: false, canCreateProjects: true },
  },
  admin: {
    label: "Admin",
    hint: "Every project, the server’s settings and its people. They can turn the sandbox off.",
    value: { isAdmin: true, canCreateProjects: false },
  },
};

export function StandingField({ value, onChange }: { value: Standing; onChange: (standing: Standing) => void }) {
  const current = value.isAdmin ? "admin" : value.canCreateProjects ? "creator" : "projects";
  return (
    <Field label="Access" hint={STANDINGS[current].hint}>
      {(id) => (
        <Choice
          id={id}
          options={Object.entries(STANDINGS).map(([name, { label }]) => [name, label])}
          value={current}
          onChange={(name) => onChange(STANDINGS[name as keyof typeof STANDINGS].value)}
        />
      )}
    </Field>
  );
}
