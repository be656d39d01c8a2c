import { join } from "node:path";
import { globSync } from "tinyglobby";
import { packageRoot } from "@/node/package";
import { PROCEDURES } from "@/server/rest/procedures";
import { openBrowser, waitFor } from "../../tests/support";
import { call, isForAdmins, send } from "./procedures";
import { type Case, drawScene, ROLES, type Scene, type Site } from "./scene";

const SETTLED_MS = 300;
const IDS = ["jobId", "run", "prdId", "head"] as const;
/** Whichever project it is, as a page may have chosen one by itself. */
const PROJECT_ID = /(?<="projectId":")[^"]+/g;
const FOR_ADMINS = ["/people", "/chats/[id]"];
/** They show nothing of the installation, and send away whoever is signed in. */
const BEFORE_SIGN_IN = ["/join", "/login", "/setup"];

function addressOf(route: string, scene: Scene): string {
  const id = { prds: scene.prdId, projects: scene.projectId }[route.split("/")[1] ?? ""] ?? scene.run;
  return route.replace("[id]", id).replace("[jobId]", scene.jobId).replace("[key]", "US-2");
}

const sceneFor = (route: string, scene: Scene): Scene =>
  route.startsWith("/chats") ? { ...scene, ...scene.draw("chat"), jobId: "none" } : scene;

/** The queries that each page makes when Chromium opens it. */
async function recordQueries(site: Site, routes: string[]) {
  const { page, close } = await openBrowser(site.server);
  const recordings = [];
  let queries: { path: string; body: string | undefined }[] = [];
  let [open, lastActive] = [0, 0];
  page.on("request", (request) => {
    const { pathname, searchParams } = new URL(request.url());
    const path = pathname.split("/api/trpc/")[1];
    lastActive = Date.now();
    if (!path || PROCEDURES.get(path)?.type !== "query") return;
    queries.push({ path, body: request.postData() ?? searchParams.get("input") ?? undefined });
    open++;
    void request
      .response()
      .finally(() => {
        [open, lastActive] = [open - 1, Date.now()];
      })
      .catch(() => null);
  });
  try {
    for (const route of routes) {
      const scene = sceneFor(route, drawScene(site, "admin", "usual"));
      await page.goto("about:blank");
      queries = [];
      await page.goto(addressOf(route, scene));
      // Every page asks for something, once its scripts run.
      await waitFor(() => queries.length > 0);
      await page.locator('[data-slot="skeleton"]').first().waitFor({ state: "detached" });
      do await page.waitForTimeout(SETTLED_MS);
      while (open > 0 || Date.now() - lastActive < SETTLED_MS);
      recordings.push({
        route,
        recorded: scene,
        queries: [...new Map(queries.map((query) => [JSON.stringify(query), query])).values()],
      });
    }
  } finally {
    await close();
  }
  return recordings;
}

/** Each page's HTML, and all its queries at once, as recorded but about another run. */
export async function pageCases(site: Site): Promise<Case[]> {
  const routes = globSync("**/page.tsx", { cwd: join(packageRoot, "src/app") })
    .map((file) => `/${file.replace(/\(\w+\)\/|\/?page\.tsx$/g, "")}`)
    .filter((route) => !BEFORE_SIGN_IN.includes(route));
  return (await recordQueries(site, routes)).flatMap(({ route, recorded, queries }): Case[] => {
    const roles = FOR_ADMINS.includes(route) ? (["admin"] as const) : ROLES;
    async function prepareHtml(drawn: Scene) {
      const scene = sceneFor(route, drawn);
      return () => send(scene, addressOf(route, scene), { headers: { cookie: scene.cookie } });
    }
    async function prepareData(drawn: Scene) {
      // Of the same kind as the recorded run, so that it has the jobs which the page asked for.
      const scene = sceneFor(route, { ...drawn, ...drawn.draw("usual") });
      const about = (body?: string) =>
        IDS.reduce((text, id) => text?.replaceAll(recorded[id], scene[id]), body)?.replace(PROJECT_ID, scene.projectId);
      const own = queries.filter(({ path }) => scene.role === "admin" || !isForAdmins(path));
      return () => Promise.all(own.map(({ path, body }) => call(scene, path, about(body))));
    }
    return [
      { group: "html", name: route, roles, prepare: prepareHtml },
      { group: "page", name: `${route}, its ${queries.length} queries`, roles, prepare: prepareData },
    ];
  });
}
