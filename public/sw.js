// Caches nothing: a control room that shows old state is worse than one that says it is offline.

const OFFLINE_PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Offline · Ralph Fleet</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<main style="font:15px/1.5 system-ui;text-align:center;margin:25dvh 24px">
<h1 style="font-size:22px">The server cannot be reached</h1>
<p>Check your connection, and that Ralph Fleet is running. <a href="">Try again</a></p></main></html>`;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  if (event.request.mode !== "navigate") return;
  const offline = () => new Response(OFFLINE_PAGE, { status: 503, headers: { "content-type": "text/html" } });
  event.respondWith(fetch(event.request).catch(offline));
});

self.addEventListener("push", (event) => {
  const { title, body, path } = event.data.json();
  const options = { body, tag: path, renotify: true, icon: "/icons/icon-192.png", data: { path } };
  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showPage(new URL(event.notification.data.path, self.location.origin).href));
});

/** A tab on another page is left alone: it may hold unsaved input. */
async function showPage(url) {
  const windows = await self.clients.matchAll({ type: "window" });
  const open = windows.find((client) => client.url === url);
  return open ? open.focus() : self.clients.openWindow(url);
}
