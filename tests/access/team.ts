import { io } from "socket.io-client";
import { expect, onTestFinished } from "vitest";
import { startScenario } from "../engine/scenario";
import { ADMIN, connectTo, signIn } from "../support";

export const bearer = (token) => ({ authorization: `Bearer ${token}` });

export async function post(server, path, input, headers = {}) {
  const response = await fetch(server.url + path, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(input),
  });
  return { status: response.status, text: await response.text() };
}

export const tokenIn = (link) => new URL(link).searchParams.get("token");

export function redeem(server, link, fields = {}) {
  return post(server, "/api/link/redeem", {
    token: tokenIn(link),
    name: "Someone",
    password: ADMIN.password,
    ...fields,
  });
}

/** A browser that has signed in. */
export async function signInAs(server, email, password = ADMIN.password) {
  const { cookie, error } = await signIn(server.url, { ...ADMIN, email, password });
  expect(error).toBeNull();
  return { email, headers: { cookie }, api: connectTo(server.url, { cookie }) };
}

/** Invites NAME@example.com, who accepts and signs in. */
export async function addPerson(server, name, invitation = {}) {
  const email = `${name}@example.com`;
  const { link } = await server.api.people.invite.mutate({ email, ...invitation });
  expect(await redeem(server, link, { name })).toMatchObject({ status: 200 });
  return signInAs(server, email);
}

export async function addToken(server, person, terms = {}) {
  const { id, token } = await person.api.token.create.mutate({ name: "Script", scope: "full", days: 1, ...terms });
  return { id, token, headers: bearer(token), api: connectTo(server.url, bearer(token)) };
}

/** A project with one run that has come to rest, and the ids by which its parts are asked for. */
export async function addProjectWithRun(server, scenario = {}) {
  const started = await startScenario(server, { stories: ["A"], checks: ["true"], ...scenario });
  const { run, prds } = await started.rest();
  const [job] = await started.iterations("A");
  const { projectId, id, head } = run;
  return { ...started, projectId, run: id, jobId: job.id, prdId: prds[0].prdId, story: "A", commit: head };
}

/** A socket that notes all that it hears. Null if it is turned away. */
export async function openSocket(server, { headers }, namespace = "/") {
  const options = { forceNew: true, reconnection: false, transports: ["websocket"], extraHeaders: headers };
  const socket = io(server.url + namespace, options);
  onTestFinished(() => void socket.close());
  const heard = [];
  socket.onAny((event, payload) => heard.push({ event, payload }));
  const isIn = await new Promise((resolve) => {
    socket.on("connect", () => resolve(true)).on("connect_error", () => resolve(false));
  });
  if (!isIn) return null;
  return {
    socket,
    ask: (event, argument) => socket.emitWithAck(event, argument),
    /** What it has heard since it was last asked. The round trip lets everything sent earlier arrive. */
    async news(name) {
      await socket.emitWithAck("runs:watch", "no such run");
      return heard.splice(0).filter(({ event }) => name === undefined || event === name);
    },
  };
}

export async function lastAudit(server, action) {
  return (await server.api.audit.list.query({ action, limit: 1 })).entries[0];
}
