/** The one permission table. The server enforces it, and pages read it to hide what would be refused. */

export const ROLES = ["viewer", "member", "maintainer"] as const;
export type Role = (typeof ROLES)[number];

/** Each permission within a project, and the least role that has it. */
const PROJECT_PERMISSIONS = {
  read: "viewer",
  "run:start": "member",
  "run:control": "member",
  "learning:edit": "member",
  "prd:edit": "member",
  "project:configure": "maintainer",
  "run:approve": "maintainer",
} as const satisfies Record<string, Role>;

const SERVER_PERMISSIONS = {
  "account:manage": "everyone",
  "project:create": "creator",
  "project:add-path": "admin",
  "sandbox:disable": "admin",
  "server:configure": "admin",
} as const;

type ProjectPermission = keyof typeof PROJECT_PERMISSIONS;
export type Permission = ProjectPermission | keyof typeof SERVER_PERMISSIONS;

/** A token's scope only ever takes away from what its person may do. */
export const TOKEN_SCOPES = ["read", "run", "full"] as const;
export type TokenScope = (typeof TOKEN_SCOPES)[number];

export interface Grants {
  isAdmin: boolean;
  canCreateProjects: boolean;
  /** By project id. */
  roles: Record<string, Role>;
  scope: TokenScope;
}

export const EVERY_GRANT: Grants = { isAdmin: true, canCreateProjects: true, roles: {}, scope: "full" };
export const NO_GRANTS: Grants = { isAdmin: false, canCreateProjects: false, roles: {}, scope: "read" };

function isProjectPermission(permission: Permission): permission is ProjectPermission {
  return permission in PROJECT_PERMISSIONS;
}

/** Admins maintain every project. Without a project, only they have a role. */
export function roleIn({ isAdmin, roles }: Grants, projectId?: string): Role | null {
  if (isAdmin) return "maintainer";
  return (projectId !== undefined && Object.hasOwn(roles, projectId) && roles[projectId]) || null;
}

function roleHas(role: Role | null, permission: ProjectPermission): boolean {
  return role !== null && ROLES.indexOf(role) >= ROLES.indexOf(PROJECT_PERMISSIONS[permission]);
}

export function isInScope(scope: TokenScope, permission: Permission): boolean {
  if (scope === "full") return true;
  return isProjectPermission(permission) && roleHas(scope === "run" ? "member" : "viewer", permission);
}

/** Without a project, `read` is everyone's: what lists across projects shows only the reader's own. */
export function allows(grants: Grants, permission: Permission, projectId?: string): boolean {
  if (!isInScope(grants.scope, permission)) return false;
  if (permission === "read" && projectId === undefined) return true;
  if (isProjectPermission(permission)) return roleHas(roleIn(grants, projectId), permission);
  const holder = SERVER_PERMISSIONS[permission];
  return grants.isAdmin || holder === "everyone" || (holder === "creator" && grants.canCreateProjects);
}

export function allowsAnywhere(grants: Grants, permission: Permission): boolean {
  return [undefined, ...Object.keys(grants.roles)].some((projectId) => allows(grants, permission, projectId));
}

/** Who has a permission, for the message that refuses it. */
export function holderOf(permission: Permission): string {
  if (isProjectPermission(permission)) return `a ${PROJECT_PERMISSIONS[permission]} of the project`;
  return permission === "project:create" ? "someone whom an admin has allowed to add projects" : "an admin";
}
