import { useQuery } from "@tanstack/react-query";
import { Choice } from "@/components/common/choice";
import { Field } from "@/components/common/field";
import { TOKEN_SCOPES, type TokenScope } from "@/core/access";
import { useTRPC } from "@/lib/trpc";

export interface TokenTerms {
  scope: TokenScope;
  days: number;
  projectId: string | null;
}

export const SCOPES: Record<TokenScope, { label: string; hint: string }> = {
  read: { label: "Read", hint: "Reads what you can read, and changes nothing." },
  run: { label: "Run", hint: "Starts and steers runs and edits PRDs, as a member does." },
  full: { label: "Full", hint: "Whatever you may do, except making tokens and changing your sign-in." },
};
const DAYS = [1, 7, 30, 90, 365];

export function TokenTermFields({ terms, onChange }: { terms: TokenTerms; onChange: (terms: TokenTerms) => void }) {
  const projects = useQuery(useTRPC().project.list.queryOptions()).data ?? [];
  return (
    <>
      <Field label="Scope" hint={SCOPES[terms.scope].hint}>
        {(id) => (
          <Choice
            id={id}
            options={TOKEN_SCOPES.map((scope) => [scope, SCOPES[scope].label])}
            value={terms.scope}
            onChange={(scope) => onChange({ ...terms, scope: scope as TokenScope })}
          />
        )}
      </Field>
      <div className="grid grid-cols-2 gap-4">
        <Field label="Project">
          {(id) => (
            <Choice
              id={id}
              noneLabel="All of yours"
              options={projects.map((project) => [project.id, project.name])}
              value={terms.projectId}
              onChange={(projectId) => onChange({ ...terms, projectId })}
            />
          )}
        </Field>
        <Field label="Expires after">
          {(id) => (
            <Choice
              id={id}
              options={DAYS.map((days) => [String(days), days === 1 ? "1 day" : `${days} days`])}
              value={String(terms.days)}
              onChange={(days) => onChange({ ...terms, days: Number(days) })}
            />
          )}
        </Field>
      </div>
    </>
  );
}
