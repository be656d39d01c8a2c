import { isDeepStrictEqual } from "node:util";
import type { DefaultEventsMap, Namespace, Socket } from "socket.io";
import { UserError } from "@/core/errors";
import type { ClientEvents, ServerEvents } from "@/protocol/realtime";
import { type Actor, may, visibleProjectIds } from "../auth/actor";
import type { Authenticator } from "../auth/authenticator";
import { authorizeSubjects } from "../auth/subject";
import type { Platform } from "../services";

const MAX_ROOMS = 500;
const MAX_ROOM_NAME = 200;
const MAX_WAITING_REQUESTS = 1_000;
const LOG_PREFIX = "log:";

export const logRoom = (jobId: string) => LOG_PREFIX + jobId;

export type Clients = Namespace<ClientEvents, ServerEvents, DefaultEventsMap, { actor: Actor }>;
type Client = Socket<ClientEvents, ServerEvents, DefaultEventsMap, { actor: Actor }>;

function seesLess(now: Actor, before: Actor): boolean {
  return visibleProjectIds(before)?.some((id) => !may(now, "read", id)) ?? visibleProjectIds(now) !== null;
}

/** What one socket listens to. Its requests and the checks of its access take turns, so that neither overtakes the other. */
export class Watcher {
  private last: Promise<void> = Promise.resolve();
  private waiting = 0;

  constructor(
    private readonly socket: Client,
    private readonly platform: Platform,
    private readonly authenticator: Authenticator,
  ) {}

  get actor(): Actor {
    return this.socket.data.actor;
  }

  join(room: string): Promise<void> {
    return this.inTurn(() => this.enter(room));
  }

  leave(room: string): Promise<void> {
    return this.inTurn(async () => this.socket.leave(room));
  }

  /** Another project's job is like one that does not exist: watching it succeeds, and nothing ever comes. */
  watchLog(jobId: string): Promise<void> {
    return this.inTurn(async () => {
      if (await this.maySee(jobId)) await this.enter(logRoom(jobId));
    });
  }

  /** Signs the socket in again with what it first sent, and takes away what it may no longer hear. */
  recheck(): Promise<void> {
    const { socket } = this;
    return this.inTurn(async () => {
      const before = this.actor;
      if (before.kind !== "user") return;
      const actor = await this.authenticator.identify(socket.request, socket.handshake.auth.token);
      if (actor?.id !== before.id) return void socket.disconnect(true);
      if (isDeepStrictEqual(actor, before)) return;
      socket.data.actor = actor;
      for (const room of [...socket.rooms].filter((name) => name.startsWith(LOG_PREFIX))) {
        if (!(await this.maySee(room.slice(LOG_PREFIX.length)))) await socket.leave(room);
      }
      socket.emit("changed", seesLess(actor, before) ? "access-lost" : "access");
    });
  }

  private async enter(room: string): Promise<void> {
    if (this.socket.rooms.size < MAX_ROOMS && room.length < MAX_ROOM_NAME) await this.socket.join(room);
  }

  private async maySee(jobId: string): Promise<boolean> {
    try {
      await authorizeSubjects({ db: this.platform.db, actor: this.actor }, "read", { jobId });
      return true;
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const { socket } = this;
    if (++this.waiting > MAX_WAITING_REQUESTS) socket.conn.close(true);
    this.last = this.last.then(async () => {
      try {
        if (socket.connected) await work();
      } catch (error) {
        // What it may hear is now unknown. The client connects again, and is checked afresh.
        this.platform.logger.warn({ err: error }, "A socket's access could not be checked");
        socket.conn.close(true);
      }
      this.waiting--;
    });
    return this.last;
  }
}
