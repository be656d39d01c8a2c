import { IncomingWebhook } from "@slack/webhook";
import { plainForSlack } from "@/core/notify/plain";
import type { Transaction } from "../database/client";
import { postJson } from "../outbox/post";

const plain = (text: string) => ({ type: "plain_text" as const, text: plainForSlack(text), emoji: false });

export async function sendToSlack(
  db: Transaction,
  address: string,
  news: { title: string; body: string; url: string },
) {
  const webhook = new IncomingWebhook(address, {
    fetch: (_url, init) => postJson(db, address, String(init?.body)).then(() => new Response("ok")),
  });
  const message = {
    text: plainForSlack(news.title),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: "section", text: plain(news.title) },
      { type: "section", text: plain(news.body) },
      { type: "context", elements: [{ type: "mrkdwn", text: `<${news.url}|Open in Ralph Fleet>`, verbatim: true }] },
    ],
  };
  await webhook.send(message).catch((error) => {
    throw error.original ?? error;
  });
}
