import { mutation, query, router } from "../trpc/procedures";
import { approveLogin, describeLogin } from "./cli-login";
import { createToken } from "./create";
import { listTokens } from "./list";
import { revokeCurrentToken, revokeToken } from "./revoke";
import { succeedToken } from "./succeed";

export const tokenRouter = router({
  list: query(listTokens),
  create: mutation(createToken),
  revoke: mutation(revokeToken),
  revokeCurrent: mutation(revokeCurrentToken),
  succeed: mutation(succeedToken),
  describeLogin: mutation(describeLogin),
  approveLogin: mutation(approveLogin),
});
