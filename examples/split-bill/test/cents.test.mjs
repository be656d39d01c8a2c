import assert from "node:assert/strict";
import { test } from "node:test";
import { sum } from "../src/cents.mjs";

test("adds amounts", () => assert.equal(sum([1050, 275, 5]), 1330));
