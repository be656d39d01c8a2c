import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTRPC } from "@/lib/trpc";
import { useUrlState } from "@/lib/url-state";
import type { WorkflowChoice } from "@/protocol/inputs";

const STORY_LOOP = "prd";

export function useWorkflowChoice(projectId: string) {
  const trpc = useTRPC();
  const [params, update] = useUrlState();
  const name = params.get("workflow") ?? STORY_LOOP;
  const listed = useQuery(trpc.workflow.list.queryOptions({ projectId })).data ?? [];
  const found = useQuery({ ...trpc.workflow.get.queryOptions({ projectId, name }), enabled: name !== STORY_LOOP });
  const [request, setRequest] = useState("");
  const [values, setValues] = useState<Record<string, string>>({});
  const [switches, setSwitches] = useState<string[]>([]);

  const workflow = found.data?.workflow;
  const takesPrd = name === STORY_LOOP || Boolean(workflow?.routes);
  const takesRequest = workflow?.request?.kind === "runtime";
  const options = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ""));
  const isReady = workflow && (!takesRequest || request.trim() !== "");
  const input: WorkflowChoice | undefined = isReady
    ? { name, options, switches, request: takesRequest ? request : undefined }
    : undefined;
  function choose(next: string | null) {
    update({ workflow: next === STORY_LOOP ? null : next });
    setValues({});
    setSwitches([]);
  }
  return {
    ...{ name, listed, workflow, error: found.error, takesPrd, takesRequest, input, choose },
    ...{ request, setRequest, values, setValues, switches, setSwitches },
  };
}
