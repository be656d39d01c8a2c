import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const FORGE_TOKEN = "forge-token-for-this-test";
export const REPOSITORY = "team/shop";

/** What differs between the two APIs before any route: their folder, their limits and their errors. */
const DIALECTS = {
  github: {
    prefix: "/api/v3",
    perPage: 30,
    unauthorized: { message: "Bad credentials", status: "401" },
    notFound: { message: "Not Found", status: "404" },
    limited: (seconds: number) => ({
      status: 403,
      headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": Math.ceil(Date.now() / 1000) + seconds },
      body: { message: "API rate limit exceeded for user ID 1.", status: "403" },
    }),
  },
  gitlab: {
    prefix: "/api/v4",
    perPage: 20,
    unauthorized: { message: "401 Unauthorized" },
    notFound: { message: "404 Not found" },
    limited: (seconds: number) => ({ status: 429, headers: { "retry-after": seconds }, body: "Retry later\n" }),
  },
};

/** A route returns its JSON, or a reply made with `reply` or `paged`. Undefined is a 404. */
export const reply = (status: number, body: unknown, headers = {}) => ({ isReply: true, status, body, headers });

/**
 * The frame of a local GitHub Enterprise or GitLab: sign-in, paging, rate limits and outages as their REST documentation
 * has them. Routes are added with `route("GET", /^\/user$/, ({ params, query, body, paged }) => ...)`.
 */
export async function startLocalForge(kind: "github" | "gitlab") {
  const dialect = DIALECTS[kind];
  const routes = [];
  const requests = [];
  const faults = [];
  const others = [];

  function page(address: URL, items: unknown[], wrap = (some: unknown[]): unknown => some) {
    const size = Math.min(Number(address.searchParams.get("per_page")) || dialect.perPage, 100);
    const number = Number(address.searchParams.get("page")) || 1;
    const last = Math.max(1, Math.ceil(items.length / size));
    const link = (rel: string, to: number) => {
      address.searchParams.set("page", String(to));
      address.searchParams.set("per_page", String(size));
      return `<${address}>; rel="${rel}"`;
    };
    const links = number < last ? { link: `${link("next", number + 1)}, ${link("last", last)}` } : {};
    const counts = { "x-page": number, "x-per-page": size, "x-total": items.length, "x-total-pages": last };
    const headers = kind === "gitlab" ? { ...links, ...counts, "x-next-page": number < last ? number + 1 : "" } : links;
    return reply(200, wrap(items.slice((number - 1) * size, number * size)), headers);
  }

  async function answer(request) {
    const address = new URL(request.url, url);
    const path = address.pathname.replace(dialect.prefix, "");
    const body = JSON.parse((await text(request)) || "null");
    requests.push({ method: request.method, path, body, at: Date.now() });
    if (request.headers.authorization?.split(" ")[1] !== FORGE_TOKEN) return reply(401, dialect.unauthorized);
    const fault = faults.find((each) => each.times > 0 && each.matches.test(`${request.method} ${path}`));
    if (fault) fault.times--;
    if (fault && !fault.isAfter) return fault.reply();
    const found = routes.find(({ method, pattern }) => method === request.method && pattern.test(path));
    const params = found?.pattern.exec(path).slice(1).map(decodeURIComponent);
    const query = Object.fromEntries(address.searchParams);
    const result = await found?.handle({ params, query, body, paged: (items, wrap) => page(address, items, wrap) });
    if (fault) return fault.reply();
    if (result === undefined) return reply(404, dialect.notFound);
    return result?.isReply ? result : reply(request.method === "POST" ? 201 : 200, result);
  }

  const server = createServer(async (request, response) => {
    if (!request.url.startsWith("/api/")) {
      return others.length > 0 ? others[0](request, response) : response.writeHead(404).end();
    }
    const { status, headers, body } = await answer(request);
    const isText = typeof body === "string";
    response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
    response.end(isText ? body : JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  const route = (method: string, pattern: RegExp, handle) => void routes.push({ method, pattern, handle });
  /** By login: "write" or "read". Anyone else is a stranger. The token is that of "robot". */
  const members = new Map([["robot", "write"]]);
  const logins: string[] = [];
  function user(login: string) {
    if (!logins.includes(login)) logins.push(login);
    const id = logins.indexOf(login) + 1;
    return kind === "github" ? { id, login, type: "User" } : { id, username: login, name: login, state: "active" };
  }

  route("GET", /^\/user$/, () => user("robot"));
  if (kind === "github") {
    route("GET", /^\/repos\/team\/shop$/, () => {
      const permissions = { admin: false, push: members.get("robot") === "write", pull: true };
      return { id: 1, full_name: REPOSITORY, default_branch: "main", html_url: `${url}/${REPOSITORY}`, permissions };
    });
    route("GET", /^\/repos\/team\/shop\/collaborators\/([^/]+)\/permission$/, ({ params: [login] }) => {
      const permission = members.get(login) ?? "none";
      return { permission, role_name: permission, user: user(login) };
    });
  } else {
    route("GET", /^\/projects\/team%2Fshop$/, () => ({
      id: 1,
      path_with_namespace: REPOSITORY,
      default_branch: "main",
    }));
    route("GET", /^\/projects\/team%2Fshop\/members\/all\/(\d+)$/, ({ params: [id] }) => {
      const login = logins[id - 1];
      return members.has(login)
        ? { ...user(login), access_level: members.get(login) === "write" ? 30 : 20 }
        : undefined;
    });
  }

  return {
    kind,
    url,
    route,
    user,
    members,
    /** Every call of the API so far. */
    requests,
    /** Takes the requests that are not for the API. */
    serveOthers: (handle) => void others.push(handle),
    /** The next calls that match "METHOD /path" meet a rate limit that lifts after `seconds`. */
    limit(matches: RegExp, seconds: number, times = 1) {
      faults.push({ matches, times, reply: () => dialect.limited(seconds) });
    },
    /** The next calls that match get a 502. With `isAfter` they take effect first, and only the answer is lost. */
    fail(matches: RegExp, { times = 1, isAfter = false } = {}) {
      faults.push({ matches, times, isAfter, reply: () => reply(502, "Bad Gateway") });
    },
    async stop() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
