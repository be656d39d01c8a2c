import { spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root as checkout, whenStale } from "../../scripts/lib/steps.mjs";
import { KEPT_DATABASE, makeEmptyDatabase } from "./empty-database";

export default async function setUp() {
  // `npm test` has built everything; this keeps a bare `vitest` from testing an old server.
  // A failed build leaves no dist/, which fails the tests that need it and no others.
  spawnSync(process.execPath, ["scripts/build.mjs", "--no-web"], { stdio: "inherit" });
  await whenStale({
    label: "Making the tests' database",
    inputs: [
      "prisma/migrations",
      "src/server/database/embedded-postgres.ts",
      "tests/support/empty-database.ts",
      "package-lock.json",
    ],
    output: KEPT_DATABASE,
    make: () => makeEmptyDatabase(join(checkout, KEPT_DATABASE)),
  });
  const root = mkdtempSync(join(tmpdir(), "ralph-test-"));
  // Some tests run the product as another user.
  chmodSync(root, 0o755);
  symlinkSync(join(checkout, KEPT_DATABASE), join(root, "empty-database"));
  process.env.RALPH_TEST_ROOT = root;
  // It ends up with whole installations and many databases, which `rm` removes faster than Node does.
  return () => void spawnSync("rm", ["-rf", root], { stdio: "inherit" });
}
