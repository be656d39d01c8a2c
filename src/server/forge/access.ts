import { type ForgeConnection, ownerAndRepo } from "./connection";
import { nullIf } from "./transport";

/** GitLab's Developer, the lowest role that may push. */
const GITLAB_DEVELOPER = 30;

export interface ForgeUser {
  id: number;
  login: string;
}

/** Whose token it is, and whether it may push to the repository. Throws if it cannot see that. */
export async function readOwnAccess(connection: ForgeConnection): Promise<{ login: string; mayPush: boolean }> {
  const { owner, repo } = ownerAndRepo(connection);
  if (connection.kind === "github") {
    const { rest } = (await import("./github-client")).githubClient(connection);
    const { data } = await rest.repos.get({ owner, repo });
    return { login: (await rest.users.getAuthenticated()).data.login, mayPush: data.permissions?.push === true };
  }
  if (connection.kind === "gitea") {
    const client = (await import("./gitea-client")).giteaClient(connection);
    const { data } = await client.repos.repoGet(owner, repo);
    return { login: (await client.user.userGetCurrent()).data.login ?? "", mayPush: data.permissions?.push === true };
  }
  const client = (await import("./gitlab-client")).gitlabClient(connection);
  await client.Projects.show(connection.repository);
  const { id, username: login } = await client.Users.showCurrentUser();
  return { login, mayPush: await mayWrite(connection, { id, login }) };
}

const isWriting = (level = "") => ["owner", "admin", "write"].includes(level);

async function mayWriteOnGitea(connection: ForgeConnection, { id, login }: ForgeUser): Promise<boolean> {
  const { owner, repo } = ownerAndRepo(connection);
  const { repos, teams } = (await import("./gitea-client")).giteaClient(connection);
  // Only a repository's admins are told this, and it leaves out what a team grants.
  const answer = await repos.repoGetRepoPermissions(owner, repo, login).catch(nullIf(403, 404));
  if (isWriting(answer?.data.permission)) return true;
  // Those who can be assigned may write, or are in one of its teams, even one that only reads.
  if (!(await repos.repoGetAssignees(owner, repo)).data.some((user) => user.id === id)) return false;
  const all = (await repos.repoListTeams(owner, repo).catch(nullIf(405)))?.data ?? [];
  const writing = all.filter(({ units_map }) => isWriting(units_map?.["repo.code"]));
  if (writing.length === all.length) return true;
  for (const team of writing) {
    if (await teams.orgListTeamMember(team.id ?? 0, login).catch(nullIf(403, 404))) return true;
  }
  return false;
}

/** Whether a person may push to the repository. Only the words of such people become work. */
export async function mayWrite(connection: ForgeConnection, { id, login }: ForgeUser): Promise<boolean> {
  const { owner, repo } = ownerAndRepo(connection);
  if (connection.kind === "github") {
    const { repos } = (await import("./github-client")).githubClient(connection).rest;
    const answer = await repos.getCollaboratorPermissionLevel({ owner, repo, username: login }).catch(nullIf(404));
    // "maintain" is given as "write", and "triage" as "read".
    return answer?.data.permission === "admin" || answer?.data.permission === "write";
  }
  if (connection.kind === "gitlab") {
    const { ProjectMembers } = (await import("./gitlab-client")).gitlabClient(connection);
    const member = await ProjectMembers.show(connection.repository, id, { includeInherited: true }).catch(nullIf(404));
    return (member?.access_level ?? 0) >= GITLAB_DEVELOPER;
  }
  return mayWriteOnGitea(connection, { id, login });
}
