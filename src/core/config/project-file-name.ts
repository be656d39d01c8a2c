/** At the repository's root. In a file of its own, so that a command can look for it without loading a parser. */
export const PROJECT_FILE = "ralph-fleet.yaml";
