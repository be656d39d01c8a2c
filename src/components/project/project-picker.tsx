import { useQuery } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { Choice } from "@/components/common/choice";
import { useTRPC } from "@/lib/trpc";

export function ProjectPicker(props: Omit<ComponentProps<typeof Choice>, "options">) {
  const projects = useQuery(useTRPC().project.list.queryOptions()).data ?? [];
  return (
    <Choice
      options={projects.map(({ id, name, isArchived }) => [id, isArchived ? `${name} (archived)` : name])}
      {...props}
    />
  );
}
