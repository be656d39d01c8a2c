import { setMaxListeners } from "node:events";
import type { RequestListener, Server } from "node:http";
import type { Socket } from "node:net";
import { slotHostsIn } from "@/core/agents/credentials";
import { endpointsIn, modelHostsIn } from "@/core/agents/providers";
import { formatTarget, isLoopback, type Target } from "@/core/network/hosts";
import { type Policy, type Purpose, policyFor } from "@/core/network/policy";
import { type Confinement, FIRST_FREE_PORT, MAX_ALLOWED_HOSTS, parseForwards } from "@/core/network/settings";
import { type BlockedHost, MAX_BLOCKED_HOSTS } from "@/protocol/confinement";
import type { Machine } from "../machine";
import type { Box } from "../sandbox/sandbox";
import { Exit } from "./exit";
import { Gateway, type ModelAccess, NO_MODEL } from "./gateway";
import { findMirrors } from "./mirrors";
import { createProxy } from "./proxy";
import { refuse, splice } from "./relay";

type Environment = Record<string, string>;

export interface JobNetworkOptions {
  confinement: Pick<Confinement, "network" | "allowedHosts" | "forwards">;
  machine: Machine;
  /** Called once for each host. */
  onBlocked?(blocked: BlockedHost): void;
  /** Gets the tokens that stand in for keys, to keep them out of logs. */
  onSecrets?(tokens: string[]): void;
}

/** What one job's boxes may reach, and their way there. */
export class JobNetwork {
  readonly blocked: BlockedHost[] = [];
  /** What the set-up has asked for and was allowed, by "host:port". */
  readonly askedBySetup = new Map<string, Target>();
  /** See `Surroundings`. */
  setupHosts: Target[] | undefined;
  private readonly allowedHosts: string[];

  constructor(private readonly options: JobNetworkOptions) {
    this.allowedHosts = [...options.confinement.allowedHosts];
  }

  /** From the next connection on. */
  allow(host: string): void {
    this.allowedHosts.push(host);
  }

  /**
   * Opens a box's way out until it exits. Call it before the box gets its script. Returns the variables to run it
   * with: `variables` plus the proxy and the mirrors, and for an agent with tokens in place of its model's keys.
   */
  connect(
    box: Pick<Box, "doors" | "exited">,
    purpose: Purpose,
    variables: Environment,
    model?: ModelAccess,
  ): Environment {
    const { doors } = box;
    if (!doors) return variables;
    const { confinement, machine, onSecrets } = this.options;
    const { network } = confinement;
    const origin = `http://127.0.0.1:${doors.proxyPort}`;
    const mirrors = findMirrors(machine);
    const gateway = model && new Gateway(variables, origin, model);
    if (gateway) onSecrets?.(gateway.tokens);
    const endpoints = endpointsIn(variables).map(({ target }) => target);
    const modelHosts = model ? [...modelHostsIn(variables), ...slotHostsIn(model.agent, variables)] : [];
    const surroundings = { modelHosts, endpoints, mirrors: mirrors.targets, setupHosts: this.setupHosts };
    const policy = () => policyFor(purpose, { network, allowedHosts: this.allowedHosts }, surroundings);

    const closing = new AbortController();
    setMaxListeners(0, closing.signal);
    void box.exited.then(() => closing.abort());
    const onBlocked = (blocked: BlockedHost) => {
      if (!model?.agent.needlessHosts.some((host) => blocked.host === `${host}:443`)) this.report(blocked);
    };
    const onAllowed = (target: Target) => {
      if (purpose === "setup" && this.askedBySetup.size < MAX_ALLOWED_HOSTS)
        this.askedBySetup.set(formatTarget(target), target);
    };
    const exitFor = (policy: () => Policy) =>
      new Exit({ machine, policy, closed: closing.signal, onBlocked, onAllowed });
    const exitTo = (trusted: Target[]) => exitFor(() => ({ trusted, hosts: [], listed: [], isInternetOpen: false }));

    const direct: RequestListener = (request, response) =>
      gateway ? gateway.handle(exitTo(gateway.targets), request, response) : refuse(response, 404, NO_MODEL);
    let proxy: Server | undefined;
    doors.serveProxy((socket) => {
      proxy ??= createProxy(exitFor(policy), origin, direct);
      proxy.emit("connection", socket);
    });
    for (const [inside, target] of forwardedPorts(policy(), network === "none" ? [] : confinement.forwards)) {
      doors.forward?.(inside, (inner: Socket) => {
        exitTo([target])
          .connect(target)
          .then(
            (outer) => splice(inner, outer),
            () => inner.destroy(),
          );
      });
    }
    return {
      ...mirrors.environment,
      ...javaOptions(doors.proxyPort),
      ...variables,
      ...proxyVariables(origin),
      ...gateway?.environment,
    };
  }

  private report(blocked: BlockedHost): void {
    if (this.blocked.length >= MAX_BLOCKED_HOSTS || this.blocked.some(({ host }) => host === blocked.host)) return;
    this.blocked.push(blocked);
    this.options.onBlocked?.(blocked);
  }
}

/** No client asks a proxy for loopback, so what is open on the machine's appears at the same port on the box's. */
function forwardedPorts({ trusted, listed }: Policy, forwards: string[]): [inside: Target, outside: Target][] {
  const local = [...trusted, ...listed].flatMap(({ host, port }): [Target, Target][] =>
    isLoopback(host) && port !== null && port >= FIRST_FREE_PORT
      ? [
          [
            { host: host === "localhost" ? "127.0.0.1" : host, port },
            { host, port },
          ],
        ]
      : [],
  );
  const named = parseForwards(forwards).map(({ localPort, target }): [Target, Target] => [
    { host: "127.0.0.1", port: localPort },
    target,
  ]);
  return [...new Map([...local, ...named].map((pair) => [formatTarget(pair[0]), pair])).values()];
}

function proxyVariables(origin: string): Environment {
  const standard = { http_proxy: origin, https_proxy: origin, no_proxy: "localhost,127.0.0.1,::1,0.0.0.0,.localhost" };
  return {
    ...standard,
    ...Object.fromEntries(Object.entries(standard).map(([name, value]) => [name.toUpperCase(), value])),
    YARN_HTTP_PROXY: origin,
    YARN_HTTPS_PROXY: origin,
    NODE_USE_ENV_PROXY: "1",
  };
}

/** Java reads no variable for a proxy, and JAVA_TOOL_OPTIONS would add a line to every program's output. */
function javaOptions(port: number): Environment {
  const options = ["http", "https"].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`);
  const forMaven = "-Daether.connector.http.useSystemProperties=true";
  return { GRADLE_OPTS: options.join(" "), MAVEN_OPTS: [...options, forMaven].join(" ") };
}
