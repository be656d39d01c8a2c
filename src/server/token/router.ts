import { mutation, query, router } from "../trpc/procedures";
import { approveLogin, describeLogin } from "./cli-login";
import { createToken } from "./create";
import { listTokens } from "./list";
import { revokeCurrentToken, revokeToken } from "./revoke";

export const tokenRouter = router({
  list: query(listTokens),
  create: mutation(createToken),
  revoke: mutation(revokeToken),
  revokeCurrent: mutation(revokeCurrentToken),
  describeLogin: mutation(describeLogin),
  approveLogin: mutation(approveLogin),
});
