export interface Styled {
  text: string;
  className?: string;
}

export function StyledText({ parts }: { parts: Styled[] }) {
  return parts.map(({ text, className }, position) =>
    className ? (
      <span key={position} className={className}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}
