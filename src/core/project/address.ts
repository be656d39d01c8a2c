/** The same for every spelling of a repository's address: https or ssh, with or without a user, a port or ".git". */
export function repositoryKey(address: string): string | null {
  const [, host, path] =
    /^\w+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.+)$/.exec(address) ??
    /^(?:[^/:]*@)?([^/:]+):(?!\/\/)(.+)$/.exec(address) ??
    [];
  const parts = path?.split("/").filter(Boolean);
  return host && parts
    ? [host, ...parts]
        .join("/")
        .replace(/\.git$/, "")
        .toLowerCase()
    : null;
}
