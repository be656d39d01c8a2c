// npm run docs: writes docs/reference from the schemas.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packageRoot } from "@/node/package";
import { referencePages } from "./docs/pages";

for (const [path, text] of Object.entries(referencePages())) {
  mkdirSync(dirname(join(packageRoot, path)), { recursive: true });
  writeFileSync(join(packageRoot, path), text);
}
