import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectIfListening } from "@/node/unix-socket";

const ANSWER_PATIENCE_MS = 5_000;

/** What a newcomer asks of the holder. */
export type Wish = "wait" | "take-over";
/** "leaving": the folder will be free soon. */
export type Answer = "staying" | "leaving";

/** Sends one word and reads one. A holder that died meanwhile is leaving, and a frozen one is staying. */
function ask(socket: Socket, wish: Wish): Promise<Answer> {
  return new Promise<Answer>((resolve) => {
    socket.once("data", (word) => resolve(word.toString() === "staying" ? "staying" : "leaving"));
    socket.once("close", () => resolve("leaving"));
    socket.setTimeout(ANSWER_PATIENCE_MS, () => resolve("staying"));
    socket.write(wish);
  }).finally(() => socket.destroy());
}

async function askOthers(folder: string, ownName: string, wish: Wish): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const name of readdirSync(folder).filter((each) => each !== ownName)) {
    const socket = await connectIfListening(join(folder, name));
    if (socket) answers.push(await ask(socket, wish));
    else rmSync(join(folder, name), { force: true });
  }
  return answers;
}

/**
 * Takes the data folder for the life of this process, or answers false.
 *
 * Each contender listens on a socket of its own and then calls all others, so of any two at least one finds the other.
 * The kernel closes a dead process's socket: unlike a pid file, it cannot go stale or come to name a stranger.
 */
export async function lockFolder(home: string, wish: Wish, answer: (wish: Wish) => Promise<Answer>): Promise<boolean> {
  const folder = join(home, "lock");
  mkdirSync(folder, { recursive: true });
  for (;;) {
    let isHeld = false;
    const server = createServer((socket) => {
      socket.on("error", () => {});
      socket.once("data", async (word) =>
        socket.end(isHeld ? await answer(word.toString() === "take-over" ? "take-over" : "wait") : "leaving"),
      );
    });
    const name = randomBytes(6).toString("hex");
    await once(server.listen(join(folder, name)), "listening");
    const answers = await askOthers(folder, name, wish);
    // A contender that called between our bind and our listen took the socket for dead, and removed it.
    isHeld = answers.length === 0 && readdirSync(folder).includes(name);
    if (isHeld) return true;
    server.close();
    if (answers.includes("staying")) return false;
    await sleep(20 + Math.random() * 100);
  }
}
