import { EXIT } from "../exit";
import { deliverBranch } from "../git/deliver";
import { stdout } from "../output/terminal";
import { requireCheckout } from "../run/checkout";
import { openRun } from "../run/open-run";

export default async function fetchBranch(runName: string | undefined) {
  const { server, detail } = await openRun(runName);
  stdout.lines(await deliverBranch(await requireCheckout(detail.run), server, detail.run));
  return EXIT.ok;
}
