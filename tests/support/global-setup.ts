import { spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function setUp() {
  // `npm test` has built everything; this keeps a bare `vitest` from testing an old server.
  // A failed build leaves no dist/, which fails the tests that need it and no others.
  spawnSync(process.execPath, ["scripts/build.mjs", "--no-web"], { stdio: "inherit" });
  const root = mkdtempSync(join(tmpdir(), "ralph-test-"));
  // Some tests run the product as another user.
  chmodSync(root, 0o755);
  process.env.RALPH_TEST_ROOT = root;
  return () => rm(root, { recursive: true, force: true, maxRetries: 10 });
}
