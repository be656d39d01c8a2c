import type { Role } from "@/core/access";
import { findProjectNamed } from "@/core/project/find-named";
import type { Api } from "../connection/api";
import { connect, connectLocally } from "../connection/connect";
import { EXIT } from "../exit";
import { table } from "../output/table";
import { type Part, stderr, stdout } from "../output/terminal";

/** The link is alone on stdout, for a pipe. */
function showLink(what: string, { link, expiresAt }: { link: string; expiresAt: number }) {
  stderr.line(`This link ${what}. It works once, until ${new Date(expiresAt).toLocaleString()}:`);
  stdout.line(link);
  return EXIT.ok;
}

async function projectIdOf(api: Api, name: string): Promise<string> {
  return findProjectNamed(await api.project.list.query(), name).id;
}

export async function list({ json }: { json?: boolean }) {
  const listing = await (await connect()).api.people.list.query();
  const rows = [
    ["EMAIL", "NAME", "ACCESS"].map((heading): Part => ["dim", heading]),
    ...listing.people.map(({ email, name, isActive, isAdmin, projects }) => {
      const roles = projects.map((project) => `${project.role} of ${project.name}`).join(", ") || "no projects";
      return [email, name, isActive ? (isAdmin ? "admin" : roles) : "deactivated"];
    }),
    ...listing.invitations.map(({ email, expiresAt }) => [email, "", expiresAt > Date.now() ? "invited" : "expired"]),
  ];
  if (json) stdout.json(listing);
  else stdout.lines(table(rows));
  return EXIT.ok;
}

interface InviteFlags {
  admin?: boolean;
  canAddProjects?: boolean;
  project?: string[];
  role: Role;
}

export async function invite(email: string, { admin, canAddProjects, project = [], role }: InviteFlags) {
  const { api } = await connect();
  const roles = Object.fromEntries(
    await Promise.all(project.map(async (name) => [await projectIdOf(api, name), role])),
  );
  const invitation = await api.people.invite.mutate({
    email,
    isAdmin: admin,
    canCreateProjects: canAddProjects,
    roles,
  });
  return showLink(`creates the account of ${email}`, invitation);
}

export async function setRole(email: string, project: string, role: Role | "none") {
  const { api } = await connect();
  await api.member.set.mutate({
    projectId: await projectIdOf(api, project),
    email,
    role: role === "none" ? null : role,
  });
  stdout.line(role === "none" ? `${email} is not in ${project}.` : `${email} is a ${role} of ${project}.`);
  return EXIT.ok;
}

export async function reset(email: string) {
  return showLink(`sets a new password for ${email}`, await (await connect()).api.people.issueReset.mutate({ email }));
}

async function setActive(email: string, isActive: boolean) {
  await (await connect()).api.people.update.mutate({ email, isActive });
  stdout.line(`${email} is ${isActive ? "active" : "deactivated"}.`);
  return EXIT.ok;
}

export const deactivate = (email: string) => setActive(email, false);
export const reactivate = (email: string) => setActive(email, true);

/** Always through the data folder, whose owner needs no account. */
export async function recover(email: string) {
  const { api } = await connectLocally();
  const { people } = await api.people.list.query();
  if (!people.some((person) => person.email === email.trim().toLowerCase())) {
    return showLink(`creates an admin account for ${email}`, await api.people.invite.mutate({ email, isAdmin: true }));
  }
  await api.people.update.mutate({ email, isAdmin: true, isActive: true });
  return showLink(`sets a new password for the admin ${email}`, await api.people.issueReset.mutate({ email }));
}
