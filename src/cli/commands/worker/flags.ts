import { labelsSchema } from "@/core/fleet/labels";
import { readIfPresent } from "@/node/files";
import { badInput } from "../../failures";

export interface WorkerFlags {
  url?: string;
  token?: string;
  slots?: number;
  name?: string;
  label?: string[];
}

function readToken(given: string | undefined): string {
  const { RALPH_FLEET_WORKER_TOKEN: variable, RALPH_FLEET_WORKER_TOKEN_FILE: file } = process.env;
  const token = (given ?? (variable || (file && readIfPresent(file))))?.trim();
  if (!token && file) throw badInput(`RALPH_FLEET_WORKER_TOKEN_FILE names ${file}, which holds no token.`);
  if (!token) throw badInput("A worker needs a token: set RALPH_FLEET_WORKER_TOKEN, or pass --token.");
  if (/[^!-~]/.test(token)) throw badInput("The worker's token holds a space or another character that no token has.");
  return token;
}

export function readWorkerFlags({ url, token, slots, name, label = [] }: WorkerFlags) {
  if (!url) throw badInput("A worker needs the server's address: pass --url.");
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ""))
    throw badInput(`"${url}" is not a server's address. Use one like http://HOST:4747.`);
  if (name && name.length > 200) throw badInput("A worker's name has 200 characters at most.");
  const labels = labelsSchema.safeParse(label);
  if (!labels.success) throw badInput(`--label: ${labels.error.issues[0]?.message}.`);
  return { url, token: readToken(token), slots, name, labels: labels.data };
}
