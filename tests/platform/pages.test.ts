import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createAdmin, openBrowser, requireProgram, signIn, startServer } from "../support";
import { send, tryToConnect } from "./helpers";

let server: Awaited<ReturnType<typeof startServer>>;

beforeAll(async () => {
  server = await startServer({ slots: 0 });
  await createAdmin(server);
});
afterAll(() => server.stop());

test("every script of a page carries a nonce that is new each time", async () => {
  const { cookie } = await signIn(server.url);
  const nonces = new Set();
  for (const path of ["/login", "/setup", "/", "/", "/no-such-page"]) {
    const { headers, body } = await send(server.url, path, { headers: { cookie, "x-nonce": "chosen" } });
    const nonce = /script-src 'nonce-(\S+)' 'strict-dynamic';/.exec(headers["content-security-policy"])?.[1];
    const scripts = body.match(/<script[^>]*>/g) ?? [];
    expect(scripts.length, path).toBeGreaterThan(0);
    expect(
      scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`)),
      path,
    ).toEqual([]);
    expect(headers).toMatchObject({ "x-content-type-options": "nosniff", "x-frame-options": "DENY" });
    nonces.add(nonce);
  }
  expect(nonces.size).toBe(5);
});

test("a stranger gets what the login page and the installed app need", async () => {
  const { body } = await send(server.url, "/login");
  const { icons } = JSON.parse((await send(server.url, "/manifest.webmanifest")).body);
  const linked = [...body.matchAll(/<(?:script|link)[^>]* (?:src|href)="(\/[^"]+)"/g)].map(([, path]) => path);
  expect(linked.length).toBeGreaterThan(0);
  for (const path of [...linked, ...icons.map(({ src }) => src), "/sw.js"]) {
    expect((await send(server.url, path)).status, path).toBe(200);
  }
});

test("an encoded path below the open assets reaches no page and no file", async () => {
  for (const path of [
    "/_next/static/..%2f..%2fruns",
    "/_next/static/..%2fBUILD_ID",
    "/_next/static/%5c..%5c..%5cruns",
  ]) {
    expect((await send(server.url, path)).status, path).toBeOneOf([400, 404]);
  }
});

test("sockets still connect once Next is loaded", async () => {
  await send(server.url, "/login");
  expect(await tryToConnect(server.url, { auth: { token: server.token } })).toBe("connected");
});

describe.skipIf(!requireProgram("chromium"))("in a browser", () => {
  test("markup that got into a page runs no script and loads no remote image", async () => {
    const { page, errors, close } = await openBrowser(server, { signedIn: false });
    onTestFinished(close);
    await page.goto("/login");
    expect(errors).toEqual([]);
    // Another origin, yet this same server.
    const markup = `<img src="http://localhost:${server.port}/api/health" onerror="document.title = 'ran'">`;
    await page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), markup);
    await expect.poll(() => errors.join("\n"), { timeout: 30_000 }).toMatch(/^(?=.*img-src)(?=.*script-src)/s);
    expect(await page.title()).not.toBe("ran");
  });
});
