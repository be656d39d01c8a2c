import type { TestServer } from "./server";

export const ADMIN = { name: "Admin", email: "admin@example.com", password: "a password for tests" };

/** Does nothing if there is one. */
export async function createAdmin(server: TestServer): Promise<void> {
  const { setupUrl } = await server.api.system.status.query();
  if (!setupUrl) return;
  const body = JSON.stringify({ ...ADMIN, token: new URL(setupUrl).searchParams.get("token") });
  const response = await fetch(`${server.url}/api/setup`, { method: "POST", body });
  if (!response.ok) throw new Error(await response.text());
}

function cookieHeader(setCookies: string[]): string {
  return setCookies.map((each) => each.split(";")[0]).join("; ");
}

/** Does what the login page does. `cookie` is the header to send from then on, and empty after a refusal. */
export async function signIn(url: string, { email, password } = ADMIN, headers: Record<string, string> = {}) {
  const csrf = await fetch(`${url}/api/auth/csrf`, { headers });
  const { csrfToken } = await csrf.json();
  const response = await fetch(`${url}/api/auth/callback/credentials`, {
    method: "POST",
    headers: { ...headers, cookie: cookieHeader(csrf.headers.getSetCookie()) },
    body: new URLSearchParams({ csrfToken, email, password, json: "true" }),
  });
  const setCookies = response.headers.getSetCookie().filter((each) => each.includes(".session="));
  const next = new URL((await response.json()).url);
  return { cookie: cookieHeader(setCookies), setCookies, next, error: next.searchParams.get("error") };
}
