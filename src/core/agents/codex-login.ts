import type { LoginSource } from "./definition";
import { asAmount, asFields, asText, parseFields } from "./json";

/** The access token is a JWT, and nothing else says when it expires. */
function expiryOf(token: string): number | null {
  const claims = /^[^.]+\.([\w-]+)\./.exec(token)?.[1] ?? "";
  if (claims.length % 4 === 1) return null;
  const seconds = asAmount(parseFields(atob(claims.replaceAll("-", "+").replaceAll("_", "/")))?.exp);
  return seconds === null ? null : seconds * 1000;
}

export const codexLogin: LoginSource = {
  folder: ".codex",
  folderVariable: "CODEX_HOME",
  file: "auth.json",
  read(saved) {
    const { access_token, account_id, refresh_token } = asFields(saved.tokens);
    const token = asText(access_token);
    const variables: Record<string, string> = token
      ? { CHATGPT_ACCESS_TOKEN: token, CHATGPT_ACCOUNT_ID: asText(account_id) }
      : { OPENAI_API_KEY: asText(saved.OPENAI_API_KEY) };
    return { variables, expiresAt: expiryOf(token), refreshToken: asText(refresh_token) || null };
  },
  renewal: {
    url: "https://auth.openai.com/oauth/token",
    clientId: "app_EMoamEEZ73f0CkXaXp7hrann",
    update(saved, answer, now) {
      const renewed = ["id_token", "access_token", "refresh_token"].filter((name) => answer[name]);
      const tokens = { ...asFields(saved.tokens), ...Object.fromEntries(renewed.map((name) => [name, answer[name]])) };
      return { ...saved, tokens, last_refresh: new Date(now).toISOString() };
    },
  },
};
