import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "@/node/package";
import { referencePages } from "../../scripts/docs/pages";

const pages = referencePages();

test.each(Object.keys(pages))("%s is what `npm run docs` writes", (path) => {
  expect(readFileSync(join(packageRoot, path), "utf8")).toBe(pages[path]);
});

test("docs/reference holds only generated pages", () => {
  const found = readdirSync(join(packageRoot, "docs/reference")).map((name) => `docs/reference/${name}`);
  expect(found.sort()).toEqual(Object.keys(pages).sort());
});
