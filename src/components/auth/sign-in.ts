import { signIn } from "next-auth/react";
import { useEffect, useState } from "react";

export async function signInAndGo(email: string, password: string, next: string): Promise<void> {
  const result = await signIn("credentials", { email, password, redirect: false, callbackUrl: location.origin });
  if (!result) throw new Error("The server did not answer. Check that it is running, then try again.");
  if (result.error)
    throw new Error(result.error === "CredentialsSignin" ? "The email or the password is wrong." : result.error);
  // `next` comes from the address bar, so it may name another site.
  const target = URL.canParse(next, location.origin) ? new URL(next, location.origin) : null;
  location.assign(target?.origin === location.origin ? target : "/");
}

/** Whether the server has yet to get its first account. Undefined until that is known. */
export function useSetupNeeded(): boolean | undefined {
  const [needed, setNeeded] = useState<boolean>();
  useEffect(() => {
    fetch("/api/setup")
      .then((response) => response.json())
      .then(
        (answer: { needed: boolean }) => setNeeded(answer.needed),
        () => {},
      );
  }, []);
  return needed;
}
