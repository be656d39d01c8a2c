import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { stdout } from "../../output/terminal";

const OUTCOMES = {
  drain: "finishes its jobs, and gets no more until it is resumed",
  pause: "hands its jobs back, and gets no more until it is resumed",
  resume: "takes jobs again",
  remove: "is removed, and cannot join again. Its token still serves other workers",
};

export async function controlWorker(action: keyof typeof OUTCOMES, worker: string) {
  const { name } = await (await connect()).api.worker[action].mutate({ worker });
  stdout.line(`${name} ${OUTCOMES[action]}.`);
  return EXIT.ok;
}
