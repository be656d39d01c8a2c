import { statSync } from "node:fs";
import { join } from "node:path";
import type { AgentDefinition } from "@/core/agents";
import { PROVIDERS } from "@/core/agents/providers";
import { ifPresent, readRecord, realPath, writeRecord } from "../files";
import { runCommand } from "../sandbox/command";
import { programInstallation } from "../sandbox/installation";
import type { Sandboxes } from "../sandbox/sandboxes";

const TIMEOUT_MS = 60_000;
const MAX_OUTPUT_CHARS = 2_000;
const NOWHERE = "http://127.0.0.1:9";

type Known = Record<string, { stamp: string; version: string | null }>;

/** Asks each installed agent for its version: once for each build of it, and without holding the worker up. */
export class AgentVersions {
  private readonly file: string;
  private readonly known: Known;
  private readonly asked = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    workerFolder: string,
    private readonly sandboxes: Sandboxes,
    private readonly onLearnt: () => void,
    private readonly stop: AbortSignal,
  ) {
    this.file = join(workerFolder, "agent-versions.json");
    this.known = readRecord<Known>(this.file) ?? {};
  }

  /** Null for now, if it has yet to be asked. */
  of(agent: AgentDefinition, program: string): string | null {
    const stamp = `${realPath(program)} ${ifPresent(() => statSync(program).ctimeMs)}`;
    const entry = this.known[agent.name];
    if (entry?.stamp === stamp) return entry.version;
    if (!this.asked.has(stamp)) this.queue = this.queue.then(() => this.learn(agent, program, stamp)).catch(() => {});
    this.asked.add(stamp);
    return null;
  }

  private async learn(agent: AgentDefinition, program: string, stamp: string): Promise<void> {
    if (this.stop.aborted || (await this.sandboxes.problem())) return void this.asked.delete(stamp);
    const version = await this.ask(agent, program);
    if (version === null) return;
    this.known[agent.name] = { stamp, version };
    writeRecord(this.file, this.known);
    this.onLearnt();
  }

  /** Agents call home and look for logins whatever they are asked, so it gets no network and an empty home. */
  private async ask(agent: AgentDefinition, program: string): Promise<string | null> {
    const { confined } = this.sandboxes;
    let output = "";
    const code = await runCommand(confined.open({ mounts: [], shown: programInstallation(program), network: false }), {
      prologue: confined.sandbox.prologue,
      argv: ["/bin/sh", "-c", 'HOME=$(mktemp -d) && export HOME && cd && exec "$0" --version', program],
      environment: {
        ...confined.sandbox.environment,
        ...Object.fromEntries(PROVIDERS.map(({ baseUrlVariable }) => [baseUrlVariable, NOWHERE])),
        ...Object.fromEntries(agent.credentialVariables.slice(0, 1).map((name) => [name, "none"])),
      },
      folder: "/",
      stdin: "/dev/null",
      stdout(piece) {
        output = (output + piece).slice(0, MAX_OUTPUT_CHARS);
        return undefined;
      },
      stderr: null,
      stop: AbortSignal.any([this.stop, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    // A warning may come first, and hold numbers of its own.
    const lines = output.split("\n").filter((line) => !/warn/i.test(line));
    return (code === 0 && /\d+\.\d+\.\d+(-[\w.]*\w)?/.exec(lines.join("\n"))?.[0].slice(0, 100)) || null;
  }
}
