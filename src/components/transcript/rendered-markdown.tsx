import { Square, SquareCheck } from "lucide-react";
import { memo, type ReactNode, useMemo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { useHighlighter } from "@/components/diff/use-highlighter";
import { StyledText } from "./styled-text";

const PLUGINS = [remarkGfm];

/** Only an absolute web address becomes a link: a relative one would point into this dashboard. */
function ExternalLink({ href, children }: { href: unknown; children: ReactNode }) {
  if (typeof href !== "string" || !/^https?:\/\//i.test(href)) return children;
  return (
    <a
      href={href}
      title={href}
      target="_blank"
      rel="noopener noreferrer nofollow"
      className="underline underline-offset-2"
    >
      {children}
    </a>
  );
}

function CodeBlock({ code, language }: { code: string; language: string }) {
  const highlight = useHighlighter();
  const tokens = useMemo(() => {
    const lines = highlight?.(code.split("\n"), language);
    return lines?.flatMap((line, index) => (index ? [{ text: "\n" }, ...line] : line));
  }, [highlight, code, language]);
  return (
    <pre className="whitespace-pre-wrap rounded-md border bg-sidebar px-3 py-2 text-xs/5">
      <StyledText parts={tokens ?? [{ text: code }]} />
    </pre>
  );
}

// The page's outline is the dashboard's, so a message's headings only look like headings.
const heading = ({ children }: { children?: ReactNode }) => <p className="font-semibold not-first:pt-1">{children}</p>;

const COMPONENTS: Components = {
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  img: ({ src, alt }) => <ExternalLink href={src}>[image{alt && `: ${alt}`}]</ExternalLink>,
  input: ({ checked }) => {
    const Icon = checked ? SquareCheck : Square;
    return <Icon role="img" aria-label={checked ? "Done" : "To do"} className="inline size-3.5 align-[-2px]" />;
  },
  pre: ({ node }) => {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    return <CodeBlock code={text.trimEnd()} language={String(code.properties.className).replace("language-", "")} />;
  },
  code: ({ children }) => <code className="rounded-sm bg-muted px-1 py-0.5 text-xs">{children}</code>,
  ul: ({ children }) => <ul className="list-disc space-y-0.5 pl-5 marker:text-muted-foreground">{children}</ul>,
  ol: ({ children, start }) => (
    <ol start={start} className="list-decimal space-y-0.5 pl-5 marker:text-muted-foreground">
      {children}
    </ol>
  ),
  blockquote: ({ children }) => <blockquote className="border-l-2 pl-3 text-muted-foreground">{children}</blockquote>,
  th: ({ children }) => <th className="border-b py-1 pr-4 text-left font-medium">{children}</th>,
  td: ({ children }) => <td className="border-b py-1 pr-4 align-top">{children}</td>,
  h1: heading,
  h2: heading,
  h3: heading,
  h4: heading,
  h5: heading,
  h6: heading,
};

/** HTML in the text stays text, as react-markdown has it by default. */
export default memo(function RenderedMarkdown({ text }: { text: string }) {
  return (
    <div className="wrap-anywhere space-y-2">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
