import { expect, test } from "vitest";
import { requireProgram } from "../support";
import { startInOwnWorld } from "./machines";

test.skipIf(!["bwrap", "ip", "redis-server"].every(requireProgram))(
  "one PRD's stories land from three workers, each in a network of its own and without the server's disk",
  async () => {
    const { code, stdout, stderr } = await startInOwnWorld(new URL("./three-machines.ts", import.meta.url)).finished;
    expect(code, stderr).toBe(0);
    expect(stdout).toBe("box1 box2 box3\n");
  },
);
