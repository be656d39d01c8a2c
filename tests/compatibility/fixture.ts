import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@/node/package";

/** One folder for each version, which `npm run fixture` made. That of a released version never changes. */
export const FIXTURES = join(packageRoot, "tests/fixtures");

export function fixturePaths(version: string) {
  const folder = join(FIXTURES, version);
  return {
    folder,
    /** Its secrets key opens nothing but its own made-up secrets. */
    backup: join(folder, "backup.tar.gz"),
    /** What that version answered, one read a line. */
    answers: join(folder, "answers.jsonl"),
    /** Who can sign in, and how the paused run has to end. */
    facts: join(folder, "facts.json"),
  };
}

export function readFixture(version: string) {
  const { backup, answers, facts } = fixturePaths(version);
  const lines = readFileSync(answers, "utf8").trimEnd().split("\n");
  return { backup, answers: lines.map((line) => JSON.parse(line)), ...JSON.parse(readFileSync(facts, "utf8")) };
}

/** A read is a procedure with its input, or the path of a download, which is answered in base64. */
export async function ask(url: string, headers: Record<string, string>, { read, input }) {
  const isDownload = read.startsWith("/");
  const query = input ? `?input=${encodeURIComponent(JSON.stringify(input))}` : "";
  const response = await fetch(isDownload ? url + read : `${url}/api/trpc/${read}${query}`, { headers });
  if (!response.ok) throw new Error(`${read} was answered with ${response.status}: ${await response.text()}`);
  return isDownload
    ? Buffer.from(await response.arrayBuffer()).toString("base64")
    : (await response.json()).result.data;
}
