import { STOP_ERROR, STOP_OK } from "./schema";

const OPENING = "{ralph-";

export type Placeholder =
  | { type: "request" | "projectDir" | "skillEmit" | "checks" | "learnings" | "asking" }
  | { type: "option" | "partial"; name: string }
  | { type: "route"; route: string; body: string }
  | { type: "invalid"; why: string };

/** Plain text, or a placeholder with the text that stands for it. */
export type Piece = string | (Placeholder & { source: string });

const PLAIN = new Map<string, Placeholder>([
  ["request", { type: "request" }],
  ["env:PROJECT_DIR", { type: "projectDir" }],
  ["skill-emit", { type: "skillEmit" }],
  ["checks", { type: "checks" }],
  ["asking", { type: "asking" }],
  ["learnings", { type: "learnings" }],
]);

function readPlaceholder(inside: string): Placeholder {
  const plain = PLAIN.get(inside);
  if (plain) return plain;
  const [kind, ...rest] = inside.split(":");
  const name = rest.join(":").trim();
  if ((kind === "option" || kind === "partial") && name) return { type: kind, name };
  if (kind === "route" && name) return { type: "route", route: name, body: "" };
  if (kind === "stop" && (rest[0] === "ok" || rest[0] === "error")) {
    return { type: "route", route: rest[0] === "ok" ? STOP_OK : STOP_ERROR, body: rest.slice(1).join(":").trim() };
  }
  if (kind === "env") return { type: "invalid", why: "is unknown: the only name is PROJECT_DIR" };
  if (kind === "get") return { type: "invalid", why: "is not supported: pass what a later step needs in a file" };
  return { type: "invalid", why: "is not a known placeholder" };
}

/** A placeholder runs from `{ralph-` to the next `}`. Other braces are text. */
function splitTemplate(template: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (let start = template.indexOf(OPENING); start >= 0; start = template.indexOf(OPENING, from)) {
    pieces.push(template.slice(from, start));
    const end = template.indexOf("}", start);
    if (end < 0) {
      const [source = OPENING] = template.slice(start, start + 60).split(/\s/, 1);
      return [...pieces, { type: "invalid", why: "has no closing brace", source }];
    }
    from = end + 1;
    pieces.push({
      ...readPlaceholder(template.slice(start + OPENING.length, end)),
      source: template.slice(start, from),
    });
  }
  return [...pieces, template.slice(from)];
}

export function placeholdersOf(template: string) {
  return splitTemplate(template).filter((piece) => typeof piece !== "string");
}

/** In one pass, so that what is put in is not expanded again. Undefined leaves a placeholder as it is. */
export function expand(template: string, fill: (placeholder: Placeholder) => string | undefined): string {
  return splitTemplate(template)
    .map((piece) => (typeof piece === "string" ? piece : (fill(piece) ?? piece.source)))
    .join("");
}
