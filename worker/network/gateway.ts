import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { endpointsIn, PROVIDERS } from "@/core/agents/providers";
import { isLoopback, type Target, targetOfUrl } from "@/core/network/hosts";
import type { Exit } from "./exit";
import { refuse, relay } from "./relay";

/** Only in these is a token exchanged, so that the key cannot be put where an API would echo it. */
const KEY_HEADERS = ["authorization", "x-api-key", "x-goog-api-key", "api-key"];

/** A ".." that a URL's parser leaves alone, and that some servers follow: "..%2f" or "..;". */
const HIDDEN_PARENT = /(^|%2f|%5c)(\.|%2e){2}($|%2f|%5c|;)/i;

interface Route {
  baseUrl: URL;
  /** The real key for each token. Empty for an endpoint whose key the agent holds, or that needs none. */
  keys: Map<string, string>;
}

/** Stands in for a model's API during one iteration, and adds the real key on the way there. */
export class Gateway {
  /** To be laid over the agent's variables: local base URLs, and tokens in place of keys. */
  readonly environment: Record<string, string> = {};
  readonly tokens: string[] = [];
  readonly targets: Target[] = [];
  private readonly routes = new Map<string, Route>();

  constructor(variables: Record<string, string>, origin: string) {
    const add = (variable: string, url: string, keys: Route["keys"]) => {
      const target = targetOfUrl(url);
      if (!target) return;
      const name = variable.toLowerCase();
      this.routes.set(name, { baseUrl: new URL(url), keys });
      this.targets.push(target);
      this.environment[variable] = `${origin}/${name}`;
    };
    for (const { keyVariables, baseUrlVariable, defaultBaseUrl } of PROVIDERS) {
      const keys = new Map<string, string>();
      for (const name of keyVariables) {
        const key = variables[name]?.trim();
        if (!key) continue;
        const token = `ralph-fleet-${randomBytes(24).toString("hex")}`;
        keys.set(token, key);
        this.tokens.push(token);
        this.environment[name] = token;
      }
      if (keys.size > 0) add(baseUrlVariable, variables[baseUrlVariable] || defaultBaseUrl, keys);
    }
    // So that a client which ignores proxies gets there too. One on loopback has its own port inside.
    for (const { name, url, target } of endpointsIn(variables)) {
      const isBase = /(BASE_URL|API_BASE)$/.test(name) && !/[?@]/.test(url);
      if (isBase && !this.environment[name] && !isLoopback(target.host)) add(name, url, new Map());
    }
  }

  handle(exit: Exit, request: IncomingMessage, response: ServerResponse): void {
    // Parsed first, so that no ".." is left to climb out of the base URL's path.
    const asked = URL.parse(`http://gateway${request.url}`);
    const [, name = "", ...rest] = asked?.pathname.split("/") ?? [];
    const route = this.routes.get(name);
    if (!asked || !route) {
      refuse(response, 404, "This is the sandbox's proxy, and no model is at this path.");
      return;
    }
    if (request.method === "TRACE") {
      refuse(response, 405, "TRACE is not passed on, since its answer would hold the key.");
      return;
    }
    if (rest.some((segment) => HIDDEN_PARENT.test(segment))) {
      refuse(response, 400, "The path leads out of the model's base URL.");
      return;
    }
    const headers = { ...request.headers };
    let isSignedIn = route.keys.size === 0;
    for (const header of KEY_HEADERS) {
      const [, scheme = "", token = ""] = /^(Bearer )?(.*)$/i.exec(String(headers[header] ?? "")) ?? [];
      const key = route.keys.get(token);
      if (!key) continue;
      headers[header] = scheme + key;
      isSignedIn = true;
    }
    if (!isSignedIn) {
      refuse(response, 401, "The request lacks this iteration's token.");
      return;
    }
    const url = new URL(route.baseUrl);
    if (rest.length > 0) url.pathname = [url.pathname.replace(/\/$/, ""), ...rest].join("/");
    url.search = [url.search, asked.search].flatMap((query) => query.slice(1) || []).join("&");
    void relay(exit, request, response, url, headers);
  }
}
