import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { io, type Socket } from "socket.io-client";
import type { Spending } from "@/core/agents/spending";
import { UserError } from "@/core/errors";
import type { Vitals } from "@/protocol/fleet";
import {
  type LeaseNews,
  PROTOCOL_VERSION,
  type Reply,
  WORKER_NAMESPACE,
  type WorkerCalls,
  type WorkerDescription,
} from "@/protocol/worker";

type Input<Name extends keyof WorkerCalls> = Parameters<WorkerCalls[Name]>[0];
type Output<Name extends keyof WorkerCalls> = Parameters<WorkerCalls[Name]>[1] extends (
  reply: Reply<infer Value>,
) => void
  ? Value
  : never;

/** The server's last word on a request: trying again is of no use. */
export class Refusal extends Error {
  constructor(
    readonly isStale: boolean,
    message: string,
  ) {
    super(message);
  }
}

export interface ConnectionOptions {
  url: string;
  token: string;
  key: string;
  isLeaving(): boolean;
  vitals(): Vitals;
  describe(): Promise<WorkerDescription>;
  leases(): string[];
  spending(): Record<string, Spending>;
  onNews(news: LeaseNews): void;
  onAllowed(lease: string, host: string): void;
  onHandBack(): void;
  onConnected(): void;
  /** The server will not have this worker. */
  onRefused(error: UserError): void;
  report(message: string): void;
}

const MAX_BACKOFF_MS = 5_000;

/** The worker's socket. It comes back by itself, and requests wait for it. */
export class Connection {
  private readonly socket: Socket;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private heartbeat: NodeJS.Timeout | undefined;
  private isGreeted = false;
  private isPatient = true;
  private isTroubleReported = false;

  constructor(private readonly options: ConnectionOptions) {
    this.socket = io(new URL(WORKER_NAMESPACE, options.url).href, {
      transports: ["websocket"],
      auth: { token: options.token },
      forceNew: true,
      reconnectionDelay: 200,
      reconnectionDelayMax: MAX_BACKOFF_MS,
    });
    this.socket.on("connect", () => void this.greet());
    this.socket.on("connect_error", (error: Error & { data?: { status: number } }) => {
      if (error.data && error.data.status < 500) return this.refuse(`${error.message} Check the worker's token.`);
      this.reportTrouble(`Cannot reach ${options.url} (${error.message}).`);
      // The server answered, but could not check the token, as when its database is down.
      if (!this.socket.active) this.connectSoon();
    });
    this.socket.on("disconnect", (reason) => {
      this.isGreeted = false;
      if (reason === "io client disconnect") return;
      this.reportTrouble(`Lost the connection to ${options.url}.`);
      if (reason === "io server disconnect") this.connectSoon();
    });
    this.socket.on("cancel", (lease: string) => options.onNews({ stale: [], cancelled: [lease] }));
    this.socket.on("allow", options.onAllowed);
    this.socket.on("handBack", options.onHandBack);
    this.socket.on("expelled", (reason: string) => this.refuse(reason));
    this.socket.on("ping", (acknowledge) => acknowledge());
    this.socket.on("describe", (acknowledge) => void options.describe().then(acknowledge));
  }

  /** Repeats the call until it is answered. Rejects with a Refusal. */
  call<Name extends keyof WorkerCalls>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    return this.persist(() => this.callOnce(name, input));
  }

  /** Repeats `attempt`, with backoff and only while connected, until it succeeds, is refused, or `stop` says so. */
  async persist<Value>(attempt: () => Promise<Value>, stop?: AbortSignal): Promise<Value> {
    for (let delayMs = 50; ; delayMs = Math.min(delayMs * 2, MAX_BACKOFF_MS)) {
      while (!this.isGreeted) {
        if (!this.isPatient) throw new Error("The server cannot be reached.");
        await once(this.events, "change", { signal: stop });
      }
      try {
        return await attempt();
      } catch (error) {
        if (error instanceof Refusal || !this.isPatient) throw error;
        if (this.isGreeted) await sleep(delayMs, null, { signal: stop });
      }
    }
  }

  /** From now on each request is tried once, and only if the server is there. */
  stopWaiting(): void {
    this.isPatient = false;
    this.events.emit("change");
  }

  close(): void {
    this.stopWaiting();
    clearInterval(this.heartbeat);
    this.socket.close();
  }

  private async callOnce<Name extends keyof WorkerCalls>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const reply: Reply<Output<Name>> = await this.socket.emitWithAck<string>(name, input);
    if (reply.ok) return reply.value;
    throw reply.error === "failed" ? new Error(reply.message) : new Refusal(reply.error === "stale", reply.message);
  }

  private async greet(): Promise<void> {
    const { key, isLeaving, vitals, describe, leases, onNews, onConnected } = this.options;
    const { id } = this.socket;
    const description = await describe();
    while (this.socket.connected && this.socket.id === id) {
      try {
        const now = { leases: leases(), isLeaving: isLeaving(), vitals: vitals() };
        const hello = { protocolVersion: PROTOCOL_VERSION, key, description, ...now };
        const { heartbeatMs, ...news } = await this.callOnce("hello", hello);
        onNews(news);
        clearInterval(this.heartbeat);
        this.heartbeat = setInterval(() => void this.beat(), heartbeatMs).unref();
        this.isGreeted = this.socket.connected;
        this.isTroubleReported = false;
        this.events.emit("change");
        return onConnected();
      } catch (error) {
        if (error instanceof Refusal) return this.refuse(error.message);
        await sleep(1_000, null, { ref: false });
      }
    }
  }

  private async beat(): Promise<void> {
    if (!this.isGreeted) return;
    // A missed beat is made up for by the next one, or by the next hello.
    const { leases, vitals, spending, onNews } = this.options;
    await this.callOnce("heartbeat", { leases: leases(), vitals: vitals(), spending: spending() }).then(
      onNews,
      () => {},
    );
  }

  /** The timer holds the process, which has nothing else to wait for meanwhile. */
  private connectSoon(): void {
    if (this.isPatient) setTimeout(() => this.isPatient && this.socket.connect(), 1_000);
  }

  private refuse(cause: string): void {
    this.options.onRefused(new UserError("unauthenticated", `${this.options.url} refused this worker: ${cause}`));
  }

  private reportTrouble(message: string): void {
    if (!this.isTroubleReported && this.isPatient) this.options.report(`${message} Trying again.`);
    this.isTroubleReported = true;
  }
}
