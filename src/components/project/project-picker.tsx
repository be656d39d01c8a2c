import { useQuery } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { Choice } from "@/components/common/choice";
import type { Permission } from "@/core/access";
import { useTRPC } from "@/lib/trpc";
import { usePermissions } from "@/lib/use-may";

type ProjectPickerProps = Omit<ComponentProps<typeof Choice>, "options"> & {
  /** Offers only the projects in which the person has it. */
  permission?: Permission;
};

export function ProjectPicker({ permission = "read", ...props }: ProjectPickerProps) {
  const may = usePermissions();
  const projects = useQuery(useTRPC().project.list.queryOptions()).data ?? [];
  return (
    <Choice
      options={projects
        .filter(({ id }) => may(permission, id))
        .map(({ id, name, isArchived }) => [id, isArchived ? `${name} (archived)` : name])}
      {...props}
    />
  );
}
