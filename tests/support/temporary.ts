import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Under vitest it lies in a folder that is removed after the last test. */
export function temporaryFolder(name = "folder"): string {
  return realpathSync(mkdtempSync(join(process.env.RALPH_TEST_ROOT ?? tmpdir(), `${name}-`)));
}
