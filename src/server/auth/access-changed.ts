import type { Bus } from "../realtime/bus";

/** After the commit. Resolves once the person's open sockets follow the change, so the caller's answer can rely on it. */
export async function announceAccessChange(bus: Bus, userId: string): Promise<void> {
  const applying: Promise<unknown>[] = [];
  bus.emit("access", userId, (work) => applying.push(work));
  await Promise.all(applying);
  bus.emit("changed", "people");
}
