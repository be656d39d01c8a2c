import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { clientId: "ralph-fleet", clientSecret: "a-secret-for-tests" };

async function listen() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    server,
    issuer: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** A real OpenID provider with these accounts, by subject. Its own login page would load fonts from the internet. */
export async function startOidcProvider(redirectUri, accounts) {
  const { server, issuer, close } = await listen();
  const provider = new Provider(issuer, {
    clients: [{ client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris: [redirectUri] }],
    claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
    cookies: { keys: ["a-key-for-tests"] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  });

  async function interact(request, response) {
    const { params } = await provider.interactionDetails(request, response);
    if (request.method === "GET") {
      const form = '<form method="post"><input name="account" aria-label="Account"><button>Log in</button></form>';
      return response.setHeader("content-type", "text/html").end(`<link rel="icon" href="data:,">${form}`);
    }
    const accountId = new URLSearchParams(await text(request)).get("account");
    if (!(accountId in accounts)) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.clientId });
    grant.addOIDCScope(params.scope);
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
  const answer = provider.callback();
  server.on("request", (request, response) =>
    (request.url.startsWith("/interaction/") ? interact : answer)(request, response),
  );
  return { issuer, close };
}

/** As much of GitHub Enterprise as a sign-in asks for. `answers` holds the API's, by path. */
export async function startGitHub(answers) {
  const { server, issuer, close } = await listen();
  server.on("request", (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer);
    const json = (body) => response.setHeader("content-type", "application/json").end(JSON.stringify(body));
    if (pathname === "/login/oauth/authorize") {
      const location = `${searchParams.get("redirect_uri")}?code=1&state=${searchParams.get("state")}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname === "/login/oauth/access_token") return json({ access_token: "granted", token_type: "bearer" });
    if (request.headers.authorization !== "Bearer granted") return response.writeHead(401).end();
    return json(answers[pathname.replace("/api/v3", "")]);
  });
  return { issuer, close };
}
