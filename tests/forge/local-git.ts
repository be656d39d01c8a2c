import { spawn } from "node:child_process";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { git, makeRepository, temporaryFolder } from "../support";
import { FORGE_TOKEN, REPOSITORY } from "./local-forge";

/** Gives a local forge its repository, served by git's own backend to whoever has the token. */
export function serveRepository(forge, files: Record<string, string>) {
  const root = temporaryFolder("forge");
  const bare = join(root, `${REPOSITORY}.git`);
  const checkout = makeRepository(files);
  git(root, "clone", "--bare", checkout, bare);
  git(checkout, "remote", "add", "origin", bare);
  forge.serveOthers(async (request, response) => {
    if (!atob(request.headers.authorization?.slice(6) ?? "").endsWith(`:${FORGE_TOKEN}`)) {
      return response.writeHead(401, { "www-authenticate": 'Basic realm="forge"' }).end();
    }
    const { pathname, search } = new URL(request.url, forge.url);
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "robot",
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.pipe(backend.stdin.on("error", () => {}));
    const output = await buffer(backend.stdout);
    const end = output.indexOf("\r\n\r\n");
    const lines = output.subarray(0, end).toString().split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
  });
  return { checkout, source: `${forge.url}/${REPOSITORY}.git`, git: (...args) => git(bare, ...args) };
}
