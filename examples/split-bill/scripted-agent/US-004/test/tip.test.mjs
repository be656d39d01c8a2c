import assert from "node:assert/strict";
import { test } from "node:test";
import { parseAmount } from "../src/parse.mjs";
import { withTip } from "../src/tip.mjs";

test("rounds the tip to the nearest cent", () => assert.equal(withTip(parseAmount("$10.03"), 18), 1184));
