import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

test("prints each share, tip included", () => {
  const output = execFileSync(process.execPath, ["src/main.mjs", "$50.01", "2", "20"], { encoding: "utf8" });
  assert.equal(output, "Person 1: $30.01\nPerson 2: $30.00\n");
});
