// npm run test:chaos -- [--seed N] [--faults N] [--queue postgres]
import { rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { startInOwnWorld } from "../fleet/machines";
import { temporaryFolder } from "../support";

const option = (byDefault: string) => ({ type: "string", default: byDefault }) as const;
const { values } = parseArgs({ options: { seed: option("1"), faults: option("200"), queue: option("redis") } });
if (!/^\d+ \d+ (redis|postgres)$/.test(`${values.seed} ${values.faults} ${values.queue}`))
  throw new Error("--seed and --faults take a whole number, and --queue takes redis or postgres.");

const root = temporaryFolder("ralph-chaos");
process.env.RALPH_TEST_ROOT = root;
const world = startInOwnWorld(new URL("./world.ts", import.meta.url), [values.seed, values.faults, values.queue]);
world.child.stdout.pipe(process.stdout);
world.child.stderr.pipe(process.stderr);
process.exitCode = (await world.finished).code ?? 1;
rmSync(root, { recursive: true, force: true });
