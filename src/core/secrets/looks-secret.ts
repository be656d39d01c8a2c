const SECRET_WORD = /(^|_)(pass|pwd|pat|auth|dsn|salt|cookie|session|private)(_|$)/i;
const SECRET_PART = /key(s)?(_|$)|token(_|$)|secret|passw(or)?d|passphrase|credential/i;
const SECRET_VALUE = [
  /^(sk|pk|rk)[-_][\w-]{16,}/,
  /^(gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[a-z]-|AKIA|ASIA|AIza)[\w-]{12,}/,
  /^eyJ[\w-]+\.[\w-]+\./,
  /^bearer\s+\S{8,}/i,
  /-----BEGIN [A-Z ]{0,40}PRIVATE KEY-----/,
  /:\/\/[^\s/:@]*:[^\s/@]+@/,
];

/** A guess at whether a variable is a credential, for where the person has not said. */
export function looksSecret(name: string, value: string): boolean {
  // Redacting "1" or "true" would shred every log.
  if (/^(\d{0,3}|true|false|yes|no|on|off)$/i.test(value)) return false;
  return SECRET_WORD.test(name) || SECRET_PART.test(name) || SECRET_VALUE.some((pattern) => pattern.test(value));
}
