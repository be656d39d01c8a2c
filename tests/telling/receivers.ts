import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";

/** Stands in for every HTTP service. It takes a request unless `answers` holds a status and headers for its path. */
export async function startReceiver() {
  const [requests, answers] = [[], new Map()];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [status, headers] = answers.get(request.url) ?? [200];
    requests.push({ path: request.url, headers: request.headers, body, json: JSON.parse(body), status });
    response.writeHead(status, headers).end("ok");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  return {
    port,
    answers,
    url: `http://127.0.0.1:${port}`,
    at: (path) => requests.filter((request) => request.path === path),
    close: () => server.close(),
  };
}

export async function startMailServer(password) {
  const mails = [];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    onAuth: (auth, _session, done) =>
      auth.password === password ? done(null, { user: auth.username }) : done(new Error("Wrong password")),
    async onData(stream, { envelope }, done) {
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), text: await text(stream) });
      done();
    },
  });
  const listening = server.listen(0, "127.0.0.1");
  await once(listening, "listening");
  return { mails, port: listening.address().port, close: () => server.close() };
}
