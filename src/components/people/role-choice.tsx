import type { ComponentProps } from "react";
import { Choice } from "@/components/common/choice";
import { ROLES, type Role } from "@/core/access";

export const ROLE_TEXTS: Record<Role, { label: string; hint: string }> = {
  viewer: { label: "Viewer", hint: "Reads runs, PRDs and the code." },
  member: { label: "Member", hint: "Also starts and steers runs, which executes code and spends money." },
  maintainer: { label: "Maintainer", hint: "Also changes settings, secrets, checks and members, and approves." },
};

type RoleChoiceProps = Pick<ComponentProps<typeof Choice>, "id" | "aria-label" | "className"> & {
  value: Role;
  onChange: (role: Role) => void;
};

export function RoleChoice({ onChange, ...rest }: RoleChoiceProps) {
  const options = ROLES.map((role) => [role, ROLE_TEXTS[role].label] as const);
  return <Choice {...rest} options={options} onChange={(role) => onChange(role as Role)} />;
}
