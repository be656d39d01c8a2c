import assert from "node:assert/strict";
import { test } from "node:test";
import { sum } from "../src/cents.mjs";
import { parseAmount } from "../src/parse.mjs";
import { split } from "../src/split.mjs";

test("splits evenly where it can", () => assert.deepEqual(split(parseAmount("$30"), 3), [1000, 1000, 1000]));

test("the shares add up to the bill", () => assert.equal(sum(split(parseAmount("$100"), 3)), 10000));
