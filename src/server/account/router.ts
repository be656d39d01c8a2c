import { disconnectProvider } from "../sso/connect";
import { mutation, query, router } from "../trpc/procedures";
import { changePassword } from "./change-password";
import { getSecurity } from "./get-security";
import { getMe } from "./me";
import { signBrowserOut } from "./sessions";

export const accountRouter = router({
  me: query(getMe),
  security: query(getSecurity),
  changePassword: mutation(changePassword),
  signBrowserOut: mutation(signBrowserOut),
  disconnectProvider: mutation(disconnectProvider),
});
