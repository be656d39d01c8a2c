import { expect, test } from "vitest";
import { startInOwnWorld } from "../fleet/machines";
import { requireProgram } from "../support";

test.skipIf(!["bwrap", "ip", "redis-server"].every(requireProgram))(
  "one fault of each kind loses no story, no output and no process",
  { timeout: 400_000 },
  async () => {
    const world = startInOwnWorld(new URL("./world.ts", import.meta.url), ["1", "10", "redis"]);
    const { code, stdout, stderr } = await world.finished;
    expect(code, stdout + stderr).toBe(0);
    expect(stdout).toContain('"faults":10');
  },
);
