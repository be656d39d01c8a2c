import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { SETTING_NAMES, variableName } from "@/core/config/spelling";
import { packageRoot } from "@/node/package";

const read = (path) => readFileSync(join(packageRoot, path), "utf8");
const find = (...patterns) => globSync(patterns, { cwd: packageRoot, ignore: "src/server/database/generated" });
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

const PAGES = find("*.md", "docs/**/*.md");
const PRODUCT = find("src", "worker", "scripts", "bin").map(read).join("\n");

const parse = (page) => new MarkdownIt().parse(read(page), {});

const linksOf = (page) =>
  parse(page)
    .flatMap((token) => token.children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .filter((link) => !/^https?:/.test(link));

/** As GitHub makes them. */
const anchorsOf = (page) =>
  parse(page)
    .filter((_token, index, tokens) => tokens[index - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

function resolves(from, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(from), path) : from;
  return existsSync(join(packageRoot, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each(PAGES)("the links, anchors and paths in %s lead somewhere", (page) => {
  const paths = matches(read(page), /`((?:src|tests|scripts|bench|prisma|examples)\/(?!ralph\/)[\w./-]+)`/g);
  expect(linksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
  expect(paths.filter((path) => !resolves("README.md", path))).toEqual([]);
});

test("the README links to every page", () => {
  expect(linksOf("README.md")).toEqual(expect.arrayContaining(find("docs/**/*.md")));
});

test("every page that the source mentions exists", () => {
  // Not tests, whose scratch repositories have docs of their own.
  const files = find("src", "worker", "scripts", "bench", "skills", "examples", "workflows", "Dockerfile", "*.yml");
  const mentions = files.flatMap((file) => matches(read(file), /\b(docs\/[\w/-]+\.(?:md|png)(?:#[\w-]+)?)/g));
  expect(mentions).toContain("docs/benchmarks.md");
  expect(mentions.filter((path) => !resolves("README.md", path))).toEqual([]);
});

test("every variable that the product names is a setting's, or is documented", () => {
  const variables = (text) => matches(text, /\b(RALPH_FLEET_[A-Z_]*[A-Z])\b/g);
  const documented = variables(read("docs/configuration.md") + read("docs/reference/environment.md"));
  const known = [...documented, ...SETTING_NAMES.map(variableName)];
  expect(variables(PRODUCT).filter((name) => !known.includes(name))).toEqual([]);
});

test("troubleshooting quotes messages that the product has", () => {
  const rows = matches(read("docs/troubleshooting.md"), /^\| (`[^|]+)\|/gm);
  const quotes = rows.flatMap((row) => matches(row, /`([^`]+)`/g)).flatMap((quote) => quote.split(" … "));
  expect(quotes.length).toBeGreaterThan(20);
  expect(quotes.filter((quote) => !PRODUCT.includes(quote))).toEqual([]);
});
