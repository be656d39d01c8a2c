export function quote(word: string): string {
  return `'${word.replaceAll("\0", "").replaceAll("'", "'\\''")}'`;
}

/** For a command that the person is to copy. */
export function shellWord(word: string): string {
  return /^[\w./:@=+,-]+$/.test(word) ? word : quote(word);
}

/** Variables that travel in a script are in no command line, which other users could read. */
export function exportLines(environment: Record<string, string | undefined>): string {
  return Object.entries(environment)
    .map(([name, value]) =>
      value !== undefined && /^[A-Za-z_]\w*$/.test(name) ? `export ${name}=${quote(value)}\n` : "",
    )
    .join("");
}
