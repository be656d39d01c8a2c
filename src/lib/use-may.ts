import { useQuery } from "@tanstack/react-query";
import { allows, type Permission } from "@/core/access";
import { useTRPC } from "./trpc";

export function useMe() {
  return useQuery({ ...useTRPC().account.me.queryOptions(), staleTime: 60_000 }).data;
}

/** For a list whose rows belong to different projects. Allows nothing until the answer has come. */
export function usePermissions(): (permission: Permission, projectId?: string) => boolean {
  const me = useMe();
  return (permission, projectId) => me !== undefined && allows(me.grants, permission, projectId);
}

/** Whether to show a control. The server decides again when it is used. */
export function useMay(permission: Permission, projectId?: string): boolean {
  return usePermissions()(permission, projectId);
}
