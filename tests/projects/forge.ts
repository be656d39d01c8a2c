import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import ssh2 from "ssh2";
import { onTestFinished } from "vitest";

export const TOKEN = "forge-token-7c1e90aa";

export const oidOf = (content) => createHash("sha256").update(content).digest("hex");
export const pointerTo = (content) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${oidOf(content)}\nsize ${Buffer.byteLength(content)}\n`;

async function listen(server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** Serves the repositories under `root` by git's smart protocol, and these LFS contents, to whoever has TOKEN. */
export async function serveHttp(root: string, lfsContents: string[] = []) {
  const passwords: string[] = [];
  const server = createServer(async (request, response) => {
    const { url = "", headers } = request;
    const [, password] = atob(headers.authorization?.slice("Basic ".length) ?? "").split(":");
    if (password) passwords.push(password);
    if (url.startsWith("/moved/")) return response.writeHead(301, { location: url.replace("moved", "own.git") }).end();
    if (password !== TOKEN) return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    if (url.startsWith("/content/")) return response.end(lfsContents.find((content) => url.endsWith(oidOf(content))));
    if (url.endsWith("/objects/batch")) {
      const objects = (await json(request)).objects.map((object) => ({
        ...object,
        actions: { download: { href: `http://${headers.host}/content/${object.oid}` } },
      }));
      return response.setHeader("content-type", "application/vnd.git-lfs+json").end(JSON.stringify({ objects }));
    }
    const isListing = url.includes("/info/refs");
    const folder = join(root, url.split("/")[1]);
    const git = spawn("git", ["upload-pack", "--stateless-rpc", ...(isListing ? ["--advertise-refs"] : []), folder]);
    response.setHeader("content-type", `application/x-git-upload-pack-${isListing ? "advertisement" : "result"}`);
    if (isListing) response.write("001e# service=git-upload-pack\n0000");
    request.pipe(git.stdin.on("error", () => {}));
    git.stdout.pipe(response);
  });
  return { url: `http://127.0.0.1:${await listen(server)}`, passwords };
}

export const newKey = () => ssh2.utils.generateKeyPairSync("ecdsa", { bits: 256 });

/** Serves one repository over SSH to whoever has the key. */
export async function serveSsh(repository: string, publicKey: string): Promise<string> {
  const allowed = ssh2.utils.parseKey(publicKey);
  const server = new ssh2.Server({ hostKeys: [newKey().private] }, (client) => {
    client.on("error", () => {});
    client.on("authentication", (attempt) => {
      const fits = attempt.method === "publickey" && attempt.key.data.equals(allowed.getPublicSSH());
      if (fits && (!attempt.signature || allowed.verify(attempt.blob, attempt.signature) === true)) attempt.accept();
      else attempt.reject(["publickey"]);
    });
    client.on("session", (accept) =>
      accept().on("exec", (start) => {
        const channel = start();
        const git = spawn("git", ["upload-pack", repository]);
        channel.pipe(git.stdin.on("error", () => {}));
        git.stdout.pipe(channel, { end: false });
        git.on("close", (code) => {
          channel.exit(code);
          channel.end();
        });
      }),
    );
  });
  return `ssh://git@127.0.0.1:${await listen(server)}/shop.git`;
}
