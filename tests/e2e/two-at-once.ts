import { expect } from "@playwright/test";
import { git, startServer } from "../support";

/** A PRD with a dependency runs as a graph. C is done already, so that only A and B are left. */
export const PRD = JSON.stringify({
  branchName: "ralph/both",
  userStories: [
    { id: "C", title: "Start", passes: true },
    { id: "A", title: "One", dependsOn: ["C"] },
    { id: "B", title: "Other", dependsOn: ["C"] },
  ],
});

/** Runs the PRD with no flag but the agent's. Returns the files that landed, and the run's output. */
export async function runTwoAtOnce(cwd: string, agent: string, services = []) {
  const server = await startServer();
  try {
    const { id: projectId } = await server.api.project.add.mutate({ source: cwd });
    await server.api.settings.changeProject.mutate({ projectId, set: { services } });
    const command = `${agent} && echo '<promise>COMPLETE</promise>'`;
    const { code, stdout, stderr } = await server.cli(["run", "--agent-command", command, "--verbose", "--json"], {
      cwd,
    });
    expect(code, stderr).toBe(0);
    const { id: run } = JSON.parse(stdout);
    const proven = { status: "done", proof: "verified", iterations: 1 };
    expect((await server.api.run.get.query({ run })).stories).toMatchObject([{ key: "C" }, proven, proven]);
    const iterations = (await server.api.run.jobs.query({ run })).filter(({ iteration }) => iteration);
    expect(Math.max(...iterations.map((job) => job.startedAt))).toBeLessThan(
      Math.min(...iterations.map((job) => job.endedAt)),
    );
    expect(stderr).not.toContain("It runs once more");
    return { landed: git(cwd, "diff", "--name-only", "main", "ralph/both").split("\n"), output: stderr };
  } finally {
    await server.stop();
  }
}
