import { createHash } from "node:crypto";
import { DONE as CLAIM } from "../browser/run-fixtures/runs";
import { DONE, prdOf, watchRun } from "../engine/scenario";
import { git, makeRepository } from "../support";

const SECRET = "a-secret-to-unseal";
const SECRET_FILE = "LICENCE_KEY=a-secret-in-a-file\n";
const NOTE = "Keep the draft";
const sha256sum = (text: string) => `${createHash("sha256").update(text).digest("hex")}  -`;

/** For the scripted Claude. B passes the check at its second attempt. */
const SCRIPT = {
  A: [[{ edit: "prices.txt", before: "tea 3", after: "tea 4" }, { remove: "old.txt" }, { say: CLAIM }]],
  B: [
    [{ write: "broken", text: "" }, { say: CLAIM }],
    [{ remove: "broken" }, { write: "café/menu.txt", text: "thé ☕\r\n" }, { say: CLAIM }],
  ],
};

const FAILS = String.raw`printf 'tab\t, back\\slash, \033[31mred\033[0m, é, \377\376\000\r\n'; echo 'no luck' >&2; seq 300`;

/** Is interrupted in its second story. What it writes then shows what has lasted. */
const IS_PAUSED = `if [ "$RALPH_STORY_ID" = C ]; then echo first > first.txt; ${DONE}; exit; fi
if [ ! -e draft.txt ]; then echo draft > draft.txt; echo waiting; sleep 600; fi
grep -o '${NOTE}' | head -1 > note.txt
printf %s "$DEPLOY_TOKEN" | sha256sum > variable.txt; sha256sum < .env > file.txt; ${DONE}`;

/** As the command line makes it from a checkout on another machine, so that only the hub has its commits. */
export async function addProject({ api, url, token }) {
  const place = { name: "shop", path: "/srv/shop", host: "laptop", defaultBranch: "main" };
  const { id: projectId } = await api.project.ensure.mutate(place);
  const checkout = makeRepository({
    "prd.json": prdOf(["A", "B"]),
    "script.json": JSON.stringify(SCRIPT),
    "prices.txt": "tea 3\ncake 5\n",
    "old.txt": "old\n",
    ".gitignore": ".env\nreport.txt\n",
  });
  const base = git(checkout, "rev-parse", "HEAD");
  const signedIn = ["-c", `http.extraHeader=Authorization: Bearer ${token}`];
  git(checkout, ...signedIn, "push", `${url}/git/${projectId}.git`, `${base}:refs/incoming/${base}`);
  await api.variable.set.mutate({ projectId, name: "DEPLOY_TOKEN", value: SECRET, isSecret: true });
  await api.variable.set.mutate({ projectId, name: "REGION", value: "north", isSecret: false });
  await api.project.setFile.mutate({ projectId, path: ".env", base64: btoa(SECRET_FILE) });
  return { projectId, base };
}

/** A completed run, a failed one and a paused one. */
export async function fillRuns(server, project) {
  const { api } = server;
  async function start(name, prds, settings) {
    const { run } = await api.run.start.mutate({ ...project, name, branch: `ralph/${name}`, prds, settings });
    return watchRun(server, run);
  }
  async function expectRest(run, status) {
    const detail = await run.rest();
    if (detail.run.status !== status) throw new Error(`A run is ${detail.run.status}: ${detail.run.reason}`);
    return detail;
  }

  const checks = [{ command: "test ! -e broken && echo proof > report.txt", keep: ["report.txt"] }];
  const completed = await start("completed", [{ path: "prd.json" }], { profile: "strong", checks });
  const [{ prdId }] = (await expectRest(completed, "completed")).prds;
  const changes = [{ type: "add", story: { id: "LATER", title: "Sell coffee", dependsOn: ["A"] } }];
  await api.prd.edit.mutate({ prdId, baseVersion: (await api.prd.get.query({ prdId })).version, changes });

  const hopeless = [{ path: "hopeless.json", text: prdOf(["X"], { name: "Hopeless" }) }];
  await expectRest(await start("failed", hopeless, { agentCommand: FAILS, maxStoryIterations: 1 }), "failed");

  const unfinished = [{ path: "unfinished.json", text: prdOf(["C", "D"], { name: "Unfinished" }) }];
  const paused = await start("paused", unfinished, { agentCommand: IS_PAUSED, checks: [{ command: "true" }] });
  await paused.printed("D", "waiting");
  await api.run.pause.mutate({ run: paused.run });
  await api.steering.add.mutate({ run: paused.run, story: "D", text: NOTE, interrupt: true });
  await expectRest(paused, "paused");

  const files = {
    "first.txt": "first",
    "draft.txt": "draft",
    "note.txt": NOTE,
    "variable.txt": sha256sum(SECRET),
    "file.txt": sha256sum(SECRET_FILE),
  };
  return { paused: { id: paused.run, projectId: project.projectId, files } };
}
