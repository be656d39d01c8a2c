import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort, git, makeRepository, runProgram, startProgram, temporaryFolder, waitFor } from "../support";
import { installFromCondaForge } from "../support/conda-forge";

const VERSION = "1.25.5";
const PASSWORD = "only-for-this-test";

/** It needs only the system's git. */
export const installGitea = () => installFromCondaForge("gitea", VERSION);

/** Pages of two make every list page. Nothing in it calls out. */
const configuration = (folder: string, port: number) => `
RUN_MODE = prod
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[oauth2]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`;

/** A Gitea of its own on loopback, whose admin is "team". Stop it in `afterAll`. */
export async function startGitea(program: string) {
  const folder = temporaryFolder("gitea");
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = ["--config", join(folder, "app.ini")];
  const options = { cwd: folder, env: { GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT: "true" } };
  writeFileSync(join(folder, "app.ini"), configuration(folder, port));
  const { child, seen, finished } = startProgram(program, ["web", ...config], options);
  await waitFor(async () => {
    if (child.exitCode !== null) throw new Error(`Gitea ended:\n${seen.stdout}${seen.stderr}`);
    return (await fetch(`${url}/api/healthz`).catch(() => null))?.ok;
  });
  const admin = ["--username", "team", "--password", PASSWORD, "--email", "team@example.com", "--admin"];
  const created = await runProgram(program, ["admin", "user", "create", ...admin, ...config], options);
  if (created.code !== 0) throw new Error(`Gitea made no admin:\n${created.stdout}${created.stderr}`);

  const caller = (authorization: string) => async (method: string, path: string, body?: unknown) => {
    const headers = { authorization, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text ? JSON.parse(text) : null;
  };
  async function signIn(login: string) {
    const basic = caller(`Basic ${btoa(`${login}:${PASSWORD}`)}`);
    const { sha1: token } = await basic("POST", `/users/${login}/tokens`, { name: "test", scopes: ["all"] });
    const gitUrl = (repository: string) => `http://${login}:${token}@127.0.0.1:${port}/${repository}.git`;
    return { login, token, call: caller(`token ${token}`), gitUrl };
  }
  const team = await signIn("team");

  return {
    url,
    /** The admin, who owns every repository. `call(method, path, body)` is Gitea's API. */
    team,
    async addUser(login: string) {
      const user = { username: login, email: `${login}@example.com`, password: PASSWORD, must_change_password: false };
      await team.call("POST", "/admin/users", user);
      return signIn(login);
    },
    /** A private repository with these files on `main`. `members` are logins with "read" or "write". */
    async addRepository(name: string, files: Record<string, string>, members: Record<string, string> = {}) {
      const repository = `team/${name}`;
      await team.call("POST", "/user/repos", { name, private: true, default_branch: "main" });
      for (const [login, permission] of Object.entries(members)) {
        await team.call("PUT", `/repos/${repository}/collaborators/${login}`, { permission });
      }
      const checkout = makeRepository(files);
      git(checkout, "remote", "add", "origin", team.gitUrl(repository));
      git(checkout, "push", "origin", "main");
      await waitFor(async () => !(await team.call("GET", `/repos/${repository}`)).empty);
      return { repository, source: `${url}/${repository}.git`, checkout };
    },
    async stop() {
      child.kill("SIGKILL");
      await finished;
    },
  };
}
