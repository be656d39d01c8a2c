/** Slack reads mentions and links between angle brackets. */
export function plainForSlack(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Discord takes any punctuation literally after a backslash, which also keeps an address from becoming a link. */
export function plainForDiscord(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}
