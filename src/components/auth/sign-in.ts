import { signIn } from "next-auth/react";
import { useEffect, useState } from "react";
import { SIGN_IN_REFUSALS } from "@/core/sign-in";
import type { Entrance } from "@/server/http/open-routes";

export async function signInAndGo(email: string, password: string, next: string): Promise<void> {
  const result = await signIn("credentials", { email, password, redirect: false, callbackUrl: location.origin });
  if (!result) throw new Error("The server did not answer. Check that it is running, then try again.");
  if (result.error)
    throw new Error(result.error === "CredentialsSignin" ? "The email or the password is wrong." : result.error);
  // `next` comes from the address bar, so it may name another site.
  const target = URL.canParse(next, location.origin) ? new URL(next, location.origin) : null;
  location.assign(target?.origin === location.origin ? target : "/");
}

/** Leaves for the provider. next-auth's own `signIn` goes only to those that it has listed, and lists none here. */
export async function goToProvider(id: string, callbackUrl: string): Promise<void> {
  const { csrfToken } = await (await fetch("/api/auth/csrf")).json();
  const body = new URLSearchParams({ csrfToken, callbackUrl, json: "true" });
  const answer = await (await fetch(`/api/auth/signin/${id}`, { method: "POST", body })).json();
  if (!answer.url) throw new Error(answer.message);
  location.assign(answer.url);
}

/** For the `error` in the address that a provider's round trip ends at. */
export function describeRefusal(code: string | null): { message: string } | null {
  if (code === null) return null;
  const known = Object.entries(SIGN_IN_REFUSALS).find(([name]) => name === code)?.[1];
  return { message: known ?? "Signing in through the provider did not work. Try again, or ask an admin." };
}

export async function postJson<Reply>(path: string, input: object): Promise<Reply> {
  const headers = { "content-type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(input) });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.message);
  return reply;
}

/** Whether the server has yet to get its first account, and its providers. Undefined until that is known. */
export function useEntrance(): Partial<Entrance> {
  const [entrance, setEntrance] = useState<Partial<Entrance>>({});
  useEffect(() => {
    fetch("/api/setup")
      .then((response) => response.json())
      .then(setEntrance, () => {});
  }, []);
  return entrance;
}
