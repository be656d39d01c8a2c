import dynamic from "next/dynamic";
import { Component, type ReactNode, Suspense } from "react";
import { TerminalText } from "./terminal-text";

const RenderedMarkdown = dynamic(() => import("./rendered-markdown"));

/** Some Markdown takes time that grows with the square of its length. */
const MAX_CHARS = 12_000;
/** Quotes, lists or emphasis nested far deeper than anyone writes them, which would overflow the parser's stack. */
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){24}|[*_~]{200}/m;

/** Untrusted Markdown. It shows as plain text while the renderer loads, and whenever that cannot take it. */
export function Markdown({ text }: { text: string }) {
  const plain = <TerminalText text={text} firstChars={MAX_CHARS} className="font-sans text-sm" />;
  if (text.length > MAX_CHARS || DEEP_NESTING.test(text)) return plain;
  return (
    <Fallback to={plain}>
      <Suspense fallback={plain}>
        <RenderedMarkdown text={text} />
      </Suspense>
    </Fallback>
  );
}

class Fallback extends Component<{ to: ReactNode; children: ReactNode }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    return this.state.failed ? this.props.to : this.props.children;
  }
}
