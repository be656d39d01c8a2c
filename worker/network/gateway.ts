import { randomBytes } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import type { AgentDefinition, Environment } from "@/core/agents/definition";
import { endpointsIn, providersOf } from "@/core/agents/providers";
import { classifyCall } from "@/core/agents/wire-formats";
import { isLoopback, type Target, targetOfUrl } from "@/core/network/hosts";
import type { Exit } from "./exit";
import { forwardCall } from "./forward-call";
import type { ModelTraffic } from "./model-traffic";
import { refuse } from "./relay";

/** Only in these is a token exchanged, so that the key cannot be put where an API would echo it. */
const KEY_HEADERS = ["authorization", "x-api-key", "x-goog-api-key", "api-key"];

/** A ".." that a URL's parser leaves alone, and that some servers follow: "..%2f" or "..;". */
const HIDDEN_PARENT = /(^|%2f|%5c)(\.|%2e){2}($|%2f|%5c|;)/i;

export const NO_MODEL = "This is the sandbox's proxy, and no model is at this path.";

export interface ModelAccess {
  agent: AgentDefinition;
  traffic: ModelTraffic;
  /** For a login whose token changes: its variables as they are now. */
  borrow: (() => Promise<Environment>) | null;
}

interface Route {
  baseUrl: URL;
  /** The variable with the real key, for each token. Empty for an endpoint whose key the agent holds, or that needs none. */
  keys: Map<string, string>;
}

/** Stands in for a model's API during one iteration, and adds the real key on the way there. */
export class Gateway {
  /** To be laid over the agent's variables: local base URLs, and tokens in place of keys. */
  readonly environment: Environment = {};
  readonly tokens: string[] = [];
  readonly targets: Target[] = [];
  private readonly routes = new Map<string, Route>();

  constructor(
    private readonly variables: Environment,
    origin: string,
    private readonly access: ModelAccess,
  ) {
    const add = (variable: string, url: string, keys: Route["keys"]) => {
      const target = targetOfUrl(url);
      if (!target) return;
      const name = variable.toLowerCase();
      this.routes.set(name, { baseUrl: new URL(url), keys });
      this.targets.push(target);
      this.environment[variable] = `${origin}/${name}`;
    };
    for (const { keyVariables, baseUrlVariable, defaultBaseUrl } of providersOf(access.agent)) {
      const keys = new Map<string, string>();
      for (const name of keyVariables.filter((each) => variables[each]?.trim())) {
        const token = `ralph-fleet-${randomBytes(24).toString("hex")}`;
        keys.set(token, name);
        this.tokens.push(token);
        this.environment[name] = token;
      }
      if (keys.size > 0) add(baseUrlVariable, variables[baseUrlVariable] || defaultBaseUrl || "", keys);
    }
    // So that a client which ignores proxies gets there too. One on loopback has its own port inside.
    for (const { name, url, target } of endpointsIn(variables)) {
      const isBase = /(BASE_URL|API_BASE)$/.test(name) && !/[?@]/.test(url);
      if (isBase && !this.environment[name] && !isLoopback(target.host)) add(name, url, new Map());
    }
  }

  async handle(exit: Exit, request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Parsed first, so that no ".." is left to climb out of the base URL's path.
    const asked = URL.parse(`http://gateway${request.url}`);
    const [, name = "", ...rest] = asked?.pathname.split("/") ?? [];
    const route = this.routes.get(name);
    if (!asked || !route) return refuse(response, 404, NO_MODEL);
    if (rest.some((segment) => HIDDEN_PARENT.test(segment))) {
      return refuse(response, 400, "The path leads out of the model's base URL.");
    }
    const exchanges = findTokens(request.headers, route);
    const call = classifyCall(request.method ?? "", rest.join("/"));
    if (route.keys.size > 0) {
      if (exchanges.length === 0) return refuse(response, 401, "The request lacks this iteration's token.");
      if (!call) return refuse(response, 404, "An iteration's token is only for asking a model, and this path is not.");
    }
    const url = new URL(route.baseUrl);
    if (rest.length > 0) url.pathname = [url.pathname.replace(/\/$/, ""), ...rest].join("/");
    url.search = [url.search, asked.search].flatMap((query) => query.slice(1) || []).join("&");
    const { traffic, borrow } = this.access;
    const signIn = async () => {
      const variables = { ...this.variables, ...(exchanges.length > 0 && (await borrow?.())) };
      return exchanges.map(({ header, scheme, variable }) => ({
        header,
        scheme,
        key: variables[variable]?.trim() ?? "",
      }));
    };
    await forwardCall({ exit, request, response, url, format: call === "free" ? null : call, traffic, signIn });
  }
}

function findTokens(headers: IncomingHttpHeaders, { keys }: Route) {
  return KEY_HEADERS.flatMap((header) => {
    const [, scheme = "", token = ""] = /^(Bearer )?(.*)$/i.exec(String(headers[header] ?? "")) ?? [];
    const variable = keys.get(token);
    return variable ? [{ header, scheme, variable }] : [];
  });
}
