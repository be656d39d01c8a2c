import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { allows, allowsAnywhere, type Permission } from "@/core/access";
import { useTRPC } from "./trpc";

/** The project that this part of the page is about, for controls that are not handed one. */
export const ProjectScope = createContext<string | undefined>(undefined);

/** True on the pages of a run that the person may only pause or stop. */
export const RunLock = createContext(false);

export function useMe() {
  return useQuery({ ...useTRPC().account.me.queryOptions(), staleTime: 60_000 }).data;
}

/** Outside any project, a permission in one of them is enough. Allows nothing until the answer has come. */
export function usePermissions(): (permission: Permission, projectId?: string) => boolean {
  const grants = useMe()?.grants;
  const scope = use(ProjectScope);
  return (permission, projectId = scope) =>
    grants !== undefined && (projectId ? allows(grants, permission, projectId) : allowsAnywhere(grants, permission));
}

/** Whether to show a control. The server decides again when it is used. */
export function useMay(permission: Permission, projectId?: string): boolean {
  const isWithheld = use(RunLock) && (permission === "run:control" || permission === "run:approve");
  return usePermissions()(permission, projectId) && !isWithheld;
}
