import assert from "node:assert/strict";
import { test } from "node:test";
import { parseAmount } from "../src/parse.mjs";

test("reads dollars and cents", () => assert.deepEqual(["$12.50", "7", "0.5"].map(parseAmount), [1250, 700, 50]));

test("refuses anything else", () => assert.throws(() => parseAmount("12,50"), /not an amount/));
