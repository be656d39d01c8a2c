import { common, createLowlight } from "lowlight";
import type { Styled } from "@/components/transcript/styled-text";

/** Past these, highlighting would hold up the page, and the text is more likely data than code. */
const MAX_LINE_CHARS = 1_000;
const MAX_CHARS = 100_000;

const lowlight = createLowlight(common);

const SCOPES_BY_CLASS = {
  "text-syntax-keyword": ["keyword", "selector-tag", "doctag", "name"],
  "text-syntax-string": ["string", "regexp", "addition"],
  "text-syntax-number": ["number", "literal", "symbol", "bullet", "attr", "attribute", "variable"],
  "text-syntax-comment": ["comment", "quote", "meta"],
  "text-syntax-function": ["title", "section", "selector-class", "selector-id"],
  "text-syntax-type": ["type", "built_in"],
  "text-foreground": ["subst"],
};
const CLASS_BY_SCOPE = new Map(
  Object.entries(SCOPES_BY_CLASS).flatMap(([className, scopes]) => scopes.map((scope) => [`hljs-${scope}`, className])),
);

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

/** The tokens of each line, or null if the text is left plain. `language` may be a name or a file's ending. */
export function highlightLines(lines: string[], language: string): Styled[][] | null {
  const code = lines.join("\n");
  if (!lowlight.registered(language) || code.length > MAX_CHARS) return null;
  if (lines.some((line) => line.length > MAX_LINE_CHARS)) return null;
  const result: Styled[][] = [[]];
  function visit(node: Node, className: string | undefined): void {
    if (node.type === "element") {
      const own = CLASS_BY_SCOPE.get(String(node.properties.className).split(",")[0] ?? "");
      for (const child of node.children) visit(child, own ?? className);
    } else if (node.type === "text") {
      node.value.split("\n").forEach((text, index) => {
        if (index > 0) result.push([]);
        if (text) result.at(-1)?.push({ text, className });
      });
    }
  }
  for (const node of lowlight.highlight(language, code).children) visit(node, undefined);
  return result;
}
