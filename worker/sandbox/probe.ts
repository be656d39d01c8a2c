import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { quote } from "@/core/shell";
import { runCommand } from "./command";
import type { Launcher } from "./launcher";

const TIMEOUT_MS = 30_000;

/**
 * Tries, from a box like a job's, to read a file, to write one and to connect to a listener, all of them set up here
 * in `folder`. Resolves to what is wrong with the sandbox, or to null.
 */
export async function probeSandbox(launcher: Launcher, folder: string): Promise<string | null> {
  const outside = mkdtempSync(join(folder, "probe-"));
  const [readable, written] = [join(outside, "read"), join(outside, "written")];
  const secret = randomUUID();
  const reached = { listener: false, proxy: false };
  const listener = createServer((socket) => {
    reached.listener = true;
    socket.destroy();
  });
  try {
    writeFileSync(readable, secret);
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const box = launcher.open({ mounts: [], shown: [], network: true });
    box.doors?.serveProxy((socket) => {
      reached.proxy = true;
      socket.destroy();
    });
    // Git is the one network client that every worker has. That it reaches the proxy shows that it really tried.
    const ports = [(listener.address() as AddressInfo).port, box.doors?.proxyPort ?? []].flat();
    const connections = ports.map((port) => `git ls-remote git://127.0.0.1:${port}/probe`);
    let output = "";
    await runCommand(box, {
      prologue: launcher.sandbox.prologue,
      argv: ["/bin/sh", "-c", [`cat ${quote(readable)}`, `echo >${quote(written)}`, ...connections].join("\n")],
      environment: launcher.sandbox.environment,
      folder: "/",
      stdin: "/dev/null",
      stdout(piece) {
        output += piece;
        return undefined;
      },
      stderr: null,
      stop: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => {});
    const leaks = [
      output.includes(secret) && "read a file",
      existsSync(written) && "wrote a file",
      reached.listener && "connected to a listener",
    ].filter(Boolean);
    if (leaks.length > 0) return `The sandbox does not hold: a probe ${leaks.join(" and ")} outside it.`;
    return reached.proxy
      ? null
      : `A probe in the sandbox did not reach the worker's proxy: ${output.trim().slice(-300)}`;
  } finally {
    listener.close();
    rmSync(outside, { recursive: true, force: true });
  }
}
