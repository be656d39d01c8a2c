import { z } from "zod";
import { isLoopback, parseHostRule, parseTarget, type Target } from "./hosts";

/** Nothing in a sandbox may listen below this port. */
export const FIRST_FREE_PORT = 1024;
export const MAX_ALLOWED_HOSTS = 500;

/** An outside service that a sandbox finds on its own loopback, at `localPort`. */
export interface Forward {
  name: string;
  localPort: number;
  target: Target;
}

/** NAME=HOST:PORT, or NAME=LOCAL_PORT:HOST:PORT. */
export function parseForward(text: string): Forward | null {
  const [, name, local, rest = ""] = /^([\w-]{1,50})=(?:(\d{1,5}):(?=.+:))?(.+)$/.exec(text) ?? [];
  const target = parseTarget(rest);
  const localPort = Number(local ?? target?.port);
  return name && target && localPort >= FIRST_FREE_PORT && localPort <= 65_535 ? { name, localPort, target } : null;
}

export const parseForwards = (texts: string[]) => texts.flatMap((text) => parseForward(text) ?? []);

export const allowedHostSchema = z
  .string()
  .trim()
  .max(300)
  .refine(parseHostRule, {
    error: "Use a host such as example.com, *.example.com, example.com:8443 or 10.0.0.0/8, with no scheme or path",
    abort: true,
  })
  .refine((text) => {
    const rule = parseHostRule(text);
    return !rule || !isLoopback(rule.host) || rule.port !== null;
  }, "Name the port too, as in localhost:8080");

const forwardSchema = z
  .string()
  .trim()
  .max(400)
  .refine(parseForward, `Use NAME=HOST:PORT or NAME=LOCAL_PORT:HOST:PORT, with a local port from ${FIRST_FREE_PORT}`);

const megabytes = z.number().int().positive().max(100_000_000);

export const confinementSettings = {
  network: z.enum(["restricted", "none", "open"]),
  /** The layers add up. */
  allowedHosts: z.array(allowedHostSchema).max(MAX_ALLOWED_HOSTS),
  forwards: z
    .array(forwardSchema)
    .max(20)
    .refine((texts) => {
      const ports = parseForwards(texts).map((forward) => forward.localPort);
      return new Set(ports).size === ports.length;
    }, "Two forwards have the same local port"),
  maxMemoryMb: megabytes,
  maxProcesses: z.number().int().min(16).max(1_000_000),
  maxOutputMb: megabytes,
  maxSnapshotMb: megabytes,
};

/** What a job's sandboxes may reach and use. */
export type Confinement = z.infer<z.ZodObject<typeof confinementSettings>>;

export const DEFAULT_CONFINEMENT: Confinement = {
  network: "restricted",
  allowedHosts: [],
  forwards: [],
  maxMemoryMb: 8192,
  maxProcesses: 1024,
  maxOutputMb: 2048,
  maxSnapshotMb: 1024,
};

/** A run that started before one of these existed has its default. */
export function confinementOf(settings: Partial<Confinement>): Confinement {
  const given = Object.entries(settings).filter(([name]) => name in DEFAULT_CONFINEMENT);
  return { ...DEFAULT_CONFINEMENT, ...Object.fromEntries(given) };
}
