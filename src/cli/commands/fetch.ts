import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { deliverBranch } from "../git/deliver";
import { stdout } from "../output/terminal";
import { requireCheckout } from "../run/checkout";
import { resolveRun } from "../run/resolve-run";

export default async function fetchBranch(runName: string) {
  const server = await connect();
  const { run } = await server.api.run.get.query({ run: await resolveRun(server.api, runName) });
  stdout.lines(await deliverBranch(await requireCheckout(run), server, run));
  return EXIT.ok;
}
