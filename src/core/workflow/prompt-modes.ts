/** The mode of a file such as PROMPT-build.md in a repository's root; else null. */
export function modeOfFile(path: string): string | null {
  return /^PROMPT-(\w[\w.-]{0,80})\.md$/.exec(path)?.[1] ?? null;
}

export const fileOfMode = (mode: string) => `PROMPT-${mode}.md`;

/** One patch above the highest tag of the form 1.2.3 or v1.2.3. */
export function nextVersion(tags: string[]): string {
  const versions = tags.flatMap((tag) => {
    const parts = /^v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})$/.exec(tag);
    return parts ? [{ major: Number(parts[1]), minor: Number(parts[2]), patch: Number(parts[3]) }] : [];
  });
  const [{ major, minor, patch } = { major: 0, minor: 0, patch: 0 }] = versions.sort(
    (a, b) => b.major - a.major || b.minor - a.minor || b.patch - a.patch,
  );
  return `${major}.${minor}.${patch + 1}`;
}
