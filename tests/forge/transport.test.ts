import { Agent } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { githubClient } from "@/server/forge/github-client";
import { FORGE_TOKEN, reply, startLocalForge } from "./local-forge";

test("a call goes to the address that was vetted, and the token to no next page on another site", async () => {
  const [forge, other] = await Promise.all([startLocalForge("github"), startLocalForge("github")]);
  onTestFinished(() => Promise.all([forge.stop(), other.stop()]));
  forge.route("GET", /^\/things$/, () => reply(200, [], { link: `<${other.url}/api/v3/user>; rel="next"` }));
  const asked: string[] = [];
  function lookup(name, { all }, done) {
    asked.push(name);
    return all ? done(null, [{ address: "127.0.0.1", family: 4 }]) : done(null, "127.0.0.1", 4);
  }
  const url = forge.url.replace("127.0.0.1", "localhost");
  const vet = async () => new Agent({ connect: { lookup } });
  const client = githubClient({ kind: "github", url, token: FORGE_TOKEN, vet });
  await expect(client.paginate("GET /things")).rejects.toThrow("answered 401");
  expect(asked).toEqual(["localhost"]);
  expect(other.requests).toHaveLength(1);
});
