import type { ReactNode } from "react";
import type { Permission } from "@/core/access";
import { useMay } from "@/lib/use-may";

interface IfMayProps {
  permission: Permission;
  projectId?: string;
  children: ReactNode;
}

/** Hides a control from those whom the server would refuse. */
export function IfMay({ permission, projectId, children }: IfMayProps) {
  return useMay(permission, projectId) ? children : null;
}
