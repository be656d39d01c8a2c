import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { SettingsLayer } from "@/core/settings";
import { defineOperation } from "../operation";
import { addProject } from "../project/add";
import { startRun } from "../run/start";
import { changeProjectSettings } from "../settings/change-project";
import { ensureSampleRepository } from "./repository";

/** Complete enough that no default of the server can bring in a real agent, and a bill. */
const SETTINGS: SettingsLayer = {
  agent: "command",
  agentCommand: "node scripted-agent/agent.mjs",
  model: null,
  review: false,
  setup: null,
  checks: [{ name: "Tests", command: "FORCE_COLOR=1 node --test --test-reporter=spec test/*.test.mjs" }],
};

export const startSample = defineOperation({
  permission: "project:add-path",
  input: z.void(),
  async run(context) {
    const source = await ensureSampleRepository(context.config);
    const { id: projectId } = await addProject(context, { source, name: "Sample project" });
    // So that "New run" works on it too. Once it has runs, its settings are the user's.
    if ((await context.db.run.count({ where: { projectId } })) === 0) {
      await changeProjectSettings(context, { projectId, set: SETTINGS });
    }
    const { run } = await startRun(context, {
      projectId,
      name: "Sample (scripted agent)",
      // On the branch of an earlier sample there would be nothing left to do.
      branch: `ralph/sample-${randomBytes(3).toString("hex")}`,
      prds: [{ path: "prd.json" }],
      settings: SETTINGS,
    });
    return run;
  },
});
