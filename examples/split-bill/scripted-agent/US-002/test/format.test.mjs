import assert from "node:assert/strict";
import { test } from "node:test";
import { formatAmount } from "../src/format.mjs";

test("writes two decimals and groups thousands", () =>
  assert.deepEqual([5, 123450].map(formatAmount), ["$0.05", "$1,234.50"]));
