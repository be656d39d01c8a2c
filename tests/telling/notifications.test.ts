import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { addPerson } from "../access/team";
import { startScenario } from "../engine/scenario";
import { ADMIN, createAdmin, requireProgram, startServer, waitFor } from "../support";
import { startMailServer, startReceiver } from "./receivers";

const LOUD = "<!channel> @everyone *hi* [x](http://a.example)";
const ENV = { RALPH_FLEET_LEASE_MS: "2000" };

describe.skipIf(!requireProgram("bwrap"))("notifications", () => {
  let [server, receiver, smtp] = [];
  const add = (kind, path, more = {}, { api } = server) =>
    api.notify.add.mutate({ kind, name: path, address: receiver.url + path, ...more });
  const logOf = async (name, { api } = server) =>
    (await api.delivery.listOwn.query()).filter(({ summary }) => summary.startsWith(`${name}:`));
  const setMail = (mail) =>
    server.api.notify.setMail.mutate({
      mail: { host: "127.0.0.1", port: smtp.port, security: "none", from: "fleet@example.com", user: "fleet", ...mail },
    });

  beforeAll(async () => {
    [server, receiver, smtp] = await Promise.all([startServer({ env: ENV }), startReceiver(), startMailServer("word")]);
    await createAdmin(server);
  });
  afterAll(() => Promise.all([server?.stop(), receiver?.close(), smtp?.close()]));

  test("a private address is refused however it is written, and again at each delivery", async () => {
    for (const host of ["127.0.0.1", "localhost", "0x7f.1", "[::ffff:127.0.0.1]"]) {
      const address = `http://${host}:${receiver.port}/`;
      await expect(server.api.notify.add.mutate({ kind: "slack", address })).rejects.toThrow("is a private address");
    }
    const hosts = [`127.0.0.1:${receiver.port}`];
    await server.api.notify.allowPrivate.mutate({ hosts });
    const { id } = await add("slack", "/guarded");
    await server.api.notify.allowPrivate.mutate({ hosts: [] });
    await expect(server.api.notify.test.mutate({ id })).rejects.toThrow("is a private address");
    expect(receiver.at("/guarded")).toEqual([]);

    await server.api.notify.allowPrivate.mutate({ hosts });
    receiver.answers.set("/guarded", [307, { location: "/elsewhere" }]);
    await expect(server.api.notify.test.mutate({ id })).rejects.toThrow("redirect");
    expect(receiver.at("/elsewhere")).toEqual([]);

    receiver.answers.delete("/guarded");
    await server.api.delivery.retryOwn.mutate({ id: (await logOf("/guarded"))[0].id });
    await waitFor(async () => (await logOf("/guarded"))[0].status === "delivered");
    await server.api.notify.remove.mutate({ id });
  });

  test("each channel gets a run's end in its own form, with words as plain text", async () => {
    await setMail({ password: "word" });
    const channels = [
      await add("webhook", "/hook"),
      await add("slack", "/slack/s3cret"),
      await add("discord", "/discord"),
      await add("ntfy", "/ntfy/runs", { token: "tk_1" }),
      await add("slack", "/failures", { topics: ["failed"] }),
      await server.api.notify.add.mutate({ kind: "email", address: ADMIN.email }),
    ];
    const { run } = await startScenario(server, { stories: ["A"], name: LOUD });
    const paths = ["/hook", "/slack/s3cret", "/discord?wait=true", "/ntfy/"];
    await waitFor(() => paths.every((path) => receiver.at(path).length === 1) && smtp.mails.length === 1);
    const [hook, slack, discord, ntfy] = paths.map((path) => receiver.at(path)[0]);
    const [title, url] = [`${LOUD} completed`, expect.stringContaining(`/runs/${run}`)];

    expect(new Webhook(channels[0].secret).verify(hook.body, hook.headers)).toMatchObject({
      type: "run.completed",
      data: { runId: run, title, url },
    });
    expect(slack.body).not.toContain("<!channel>");
    expect(slack.json).toMatchObject({ mrkdwn: false, text: expect.stringContaining("&lt;!channel&gt;") });
    expect(slack.json.blocks[0].text.type).toBe("plain_text");
    expect(discord.json.allowed_mentions).toEqual({ parse: [] });
    expect(discord.json.content).toContain(String.raw`\@everyone \*hi\* \[x\]\(http\:`);
    expect(ntfy).toMatchObject({
      headers: { authorization: "Bearer tk_1" },
      json: { topic: "runs", title, click: url },
    });
    expect(smtp.mails[0]).toEqual({ to: [ADMIN.email], text: expect.stringContaining("Content-Type: text/plain") });
    expect(receiver.at("/failures")).toEqual([]);
    expect(JSON.stringify(await server.api.notify.server.query())).not.toContain("word");
    for (const { id } of channels) await server.api.notify.remove.mutate({ id });
  });

  test("e-mail is not sent in the clear when STARTTLS is asked for, and a wrong password is named", async () => {
    const { id } = await server.api.notify.add.mutate({ kind: "email", address: ADMIN.email });
    await setMail({ security: "starttls" });
    await expect(server.api.notify.test.mutate({ id })).rejects.toThrow("STARTTLS");
    await setMail({ password: "other" });
    await expect(server.api.notify.test.mutate({ id })).rejects.toThrow("Wrong password");
    await server.api.notify.remove.mutate({ id });
  });

  test("a person's test messages are limited", async () => {
    const { api } = await addPerson(server, "eager");
    await server.api.notify.allowPrivate.mutate({ hosts: [`127.0.0.1:${receiver.port}`] });
    const { id } = await api.notify.add.mutate({ kind: "slack", address: `${receiver.url}/eager` });
    for (let count = 0; count < 20; count++) await api.notify.test.mutate({ id });
    await expect(api.notify.test.mutate({ id })).rejects.toThrow("Too many attempts");
    expect(receiver.at("/eager")).toHaveLength(20);
  });

  test("the command line adds, tests and lists a channel, without showing its address", async () => {
    expect(await server.cli(["notify", "add", "slack", `${receiver.url}/cli/s3cret`])).toMatchObject({ code: 0 });
    expect(await server.cli(["notify", "test", "Slack"])).toMatchObject({ code: 0 });
    expect(receiver.at("/cli/s3cret")).toHaveLength(1);
    const { stdout } = await server.cli(["notify", "list", "--json"]);
    expect(stdout).not.toContain("s3cret");
    await server.api.notify.remove.mutate({ id: JSON.parse(stdout).channels[0].id });
  });

  test("what an outage held up arrives after a restart, once, and not for someone who has left the project", async () => {
    const [leaver, outsider] = await Promise.all([addPerson(server, "leaver"), addPerson(server, "outsider")]);
    for (const path of ["/down", "/leaver"]) receiver.answers.set(path, [503]);
    receiver.answers.set("/limited", [429, { "retry-after": "3600" }]);
    await Promise.all([add("webhook", "/down"), add("slack", "/limited")]);
    await Promise.all([add("webhook", "/leaver", {}, leaver), add("webhook", "/outsider", {}, outsider)]);
    const { run, input } = await startScenario(server, { stories: ["A"], paused: true });
    const membership = { projectId: input.projectId, email: leaver.email };
    await server.api.member.set.mutate({ ...membership, role: "viewer" });
    await server.api.run.resume.mutate({ run });
    await waitFor(async () => receiver.at("/leaver")[0] && (await logOf("/down"))[0].attempts > 0);
    await server.api.member.set.mutate({ ...membership, role: null });
    expect(await logOf("/leaver", leaver)).toEqual([]);

    await server.stop();
    receiver.answers.clear();
    server = await startServer({ home: server.home, env: ENV, slots: 0 });
    await waitFor(async () => (await logOf("/down"))[0].status === "delivered");
    expect((await logOf("/limited"))[0].dueAt).toBeGreaterThan(Date.now() + 3_000_000);

    await add("ntfy", "/lonely/runs", { topics: ["worker"] });
    await startScenario(server, { stories: ["A"], name: "lonely" });
    expect((await waitFor(() => receiver.at("/lonely/")[0])).json.title).toBe("lonely has no worker");

    const attempts = receiver.at("/down").filter(({ json }) => json.data.runId === run);
    expect(attempts.filter(({ status }) => status === 200)).toHaveLength(1);
    expect(new Set(attempts.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
    expect(receiver.at("/leaver").filter(({ status }) => status === 200)).toEqual([]);
    expect(receiver.at("/outsider")).toEqual([]);
  });
});
