import type { BrowserContextOptions } from "@playwright/test";
import { createAdmin, signIn } from "./account";
import { cleanEnvironment, findProgram } from "./programs";
import type { TestServer } from "./server";

interface BrowserOptions extends BrowserContextOptions {
  signedIn?: boolean;
  /** Chromium's headless shell, if it is there: the same engine at half the cost, without notifications or apps. */
  light?: boolean;
}

/** A page that is signed in as the admin, and takes paths in `goto`. `errors` collects those of its console. */
export async function openBrowser(
  server: TestServer,
  { signedIn = true, light = false, ...options }: BrowserOptions = {},
) {
  const executablePath = (light && findProgram("chromium-headless-shell")) || findProgram("chromium");
  if (!executablePath) throw new Error('Chromium is not installed. Guard the suite with requireProgram("chromium").');
  // Without a GPU, Chromium would emulate one.
  const args = ["--disable-quic", ...(light ? ["--disable-gpu"] : [])];
  // Only now: it takes most of a second to load, and most files that import this module open no browser.
  const { chromium } = await import("@playwright/test");
  const browser = await chromium.launch({ executablePath, env: cleanEnvironment(), args });
  const context = await browser.newContext({ baseURL: server.url, viewport: { width: 1440, height: 900 }, ...options });
  const errors: string[] = [];
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (failure) => errors.push(String(failure.error())));
  if (signedIn) {
    await createAdmin(server);
    const [name = "", value = ""] = (await signIn(server.url)).cookie.split("=");
    await context.addCookies([{ name, value, url: server.url, httpOnly: true }]);
  }
  return { page: await context.newPage(), context, errors, close: () => browser.close() };
}
