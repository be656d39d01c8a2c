import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileOutput } from "@/server/lifecycle/output";
import { temporaryFolder } from "../support";

test("a logged error has its cause, and not the client that a driver attached to it", () => {
  const path = join(temporaryFolder(), "server.log");
  const err = Object.assign(new Error("lost", { cause: new Error("reset") }), { client: { password: "hidden" } });
  fileOutput("warn", path).logger.warn({ err }, "The queue failed");
  const line = readFileSync(path, "utf8");
  expect(JSON.parse(line)).toMatchObject({ level: "warn", err: { message: "lost: reset" } });
  expect(line).not.toContain("hidden");
});

test("a full log file is set aside", () => {
  const path = join(temporaryFolder(), "server.log");
  writeFileSync(path, Buffer.alloc(11_000_000));
  fileOutput("warn", path).say("new");
  expect([readFileSync(path, "utf8"), statSync(`${path}.1`).size]).toEqual(["new\n", 11_000_000]);
});
