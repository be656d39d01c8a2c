import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { queryDatabase, send } from "../platform/helpers";
import { ADMIN, createAdmin, makeRepository, signIn, startServer, waitFor } from "../support";
import { addPerson, addToken, lastAudit, openSocket, post, redeem, signInAs, tokenIn } from "./team";

let [server, projectId, otherId] = [];

beforeAll(async () => {
  server = await startServer({ slots: 0 });
  await createAdmin(server);
  const add = async (name) => (await server.api.project.add.mutate({ source: makeRepository({ name }), name })).id;
  [projectId, otherId] = [await add("shop"), await add("other")];
});
afterAll(() => server.stop());

const isIn = async ({ headers }) => (await post(server, "/api/trpc/account.me", undefined, headers)).status === 200;
const stored = async (table) => JSON.stringify(await queryDatabase(server.home, `SELECT * FROM "${table}"`));

describe("an invitation", () => {
  test("makes one account with the roles that it names, also when used twice at once", async () => {
    const roles = { [projectId]: "member" };
    const { link } = await server.api.people.invite.mutate({ email: " Invited@Example.com ", roles });
    expect(await stored("Invitation")).not.toContain(tokenIn(link));
    expect((await redeem(server, link, { password: "short" })).text).toContain("at least 8");
    const answers = await Promise.all([
      redeem(server, link, { isAdmin: true }),
      redeem(server, link, { isAdmin: true }),
    ]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 404]);
    const { api } = await signInAs(server, "invited@example.com");
    expect((await api.account.me.query()).grants).toEqual({
      isAdmin: false,
      canCreateProjects: false,
      roles,
      scope: "full",
    });
    expect(await stored("AuditEntry")).not.toContain(tokenIn(link));
  });

  test("dies when it is replaced, withdrawn or too old, or its admin is one no more", async () => {
    const admin = await addPerson(server, "second-admin", { isAdmin: true });
    const invite = async (name, { api } = server) =>
      (await api.people.invite.mutate({ email: `${name}@example.com` })).link;
    const links = [
      await invite("a"),
      await invite("b"),
      await invite("c"),
      await invite("d", admin),
      await invite("a"),
    ];
    await server.api.people.withdrawInvitation.mutate({ email: "b@example.com" });
    await queryDatabase(server.home, `UPDATE "Invitation" SET "expiresAt" = '2020-01-01' WHERE email LIKE 'c@%'`);
    await server.api.people.update.mutate({ email: admin.email, isAdmin: false });
    const answers = await Promise.all(
      links.map((link) => post(server, "/api/link/describe", { token: tokenIn(link) })),
    );
    expect(answers.map(({ status }) => status)).toEqual([404, 404, 404, 404, 200]);
  });
});

describe("a person", () => {
  test("who signs out ends every copy of the cookie, and its socket", async () => {
    const browser = await signInAs(server, ADMIN.email);
    const [another, { socket }] = [await signInAs(server, ADMIN.email), await openSocket(server, browser)];
    const csrf = await fetch(`${server.url}/api/auth/csrf`);
    const cookie = [browser.headers.cookie, ...csrf.headers.getSetCookie().map((each) => each.split(";")[0])].join(
      "; ",
    );
    const body = new URLSearchParams({ ...(await csrf.json()), json: "true" });
    await fetch(`${server.url}/api/auth/signout`, { method: "POST", headers: { cookie }, body });
    expect([await isIn(browser), await isIn(another)]).toEqual([false, true]);
    await waitFor(() => socket.disconnected);
  });

  test("changes the password with the old one, or with a link that works once", async () => {
    const here = await addPerson(server, "forgetful");
    const { email } = here;
    const elsewhere = await signInAs(server, email);
    const change = (current) => here.api.account.changePassword.mutate({ current, password: "a second password" });
    await expect(change("wrong")).rejects.toThrow("current password is wrong");
    await change(ADMIN.password);
    expect([await isIn(here), await isIn(elsewhere)]).toEqual([true, false]);

    const { link } = await server.api.people.issueReset.mutate({ email });
    expect((await redeem(server, link, { password: "a third password" })).status).toBe(200);
    expect((await redeem(server, link, { password: "a fourth password" })).status).toBe(404);
    expect(await isIn(here)).toBe(false);
    expect((await signIn(server.url, { email, password: "a second password" })).cookie).toBe("");
    await signInAs(server, email, "a third password");
  });

  test("who is deactivated loses every way in, and gets only the password back", async () => {
    const person = await addPerson(server, "leaver", { roles: { [projectId]: "viewer" } });
    const { email } = person;
    const token = await addToken(server, person);
    const clients = [await openSocket(server, person), await openSocket(server, token)];
    const { link } = await server.api.people.issueReset.mutate({ email });
    await server.api.people.update.mutate({ email, isActive: false });
    await waitFor(() => clients.every(({ socket }) => socket.disconnected));
    expect((await redeem(server, link)).status).toBe(404);
    expect((await signIn(server.url, { ...ADMIN, email })).error).toBe("CredentialsSignin");
    expect((await lastAudit(server, "account.sign_in_refused")).summary).toContain("deactivated");

    await server.api.people.update.mutate({ email, isActive: true });
    expect([await isIn(person), await isIn(token)]).toEqual([false, false]);
    expect(await (await signInAs(server, email)).api.project.list.query()).toMatchObject([{ name: "shop" }]);
  });

  test.each([{ isAdmin: false }, { isActive: false }])("who is the last admin cannot be given %j", async (change) => {
    await expect(server.api.people.update.mutate({ email: ADMIN.email, ...change })).rejects.toThrow(
      "without an admin",
    );
  });

  test("is in the history with each sign-in, at an address that they cannot choose", async () => {
    const forged = { "x-forwarded-for": "192.0.2.9" };
    await signIn(server.url, ADMIN, forged);
    expect(await lastAudit(server, "account.signed_in")).toMatchObject({ actorName: ADMIN.name, address: "127.0.0.1" });
    await signIn(server.url, { ...ADMIN, email: "nobody@example.com" }, forged);
    const refused = { actorKind: "stranger", actorName: "nobody@example.com", address: "127.0.0.1" };
    expect(await lastAudit(server, "account.sign_in_refused")).toMatchObject(refused);
    await signIn(server.url, { email: ADMIN.password, password: "" });
    expect((await lastAudit(server, "account.sign_in_refused")).actorName).toBe("Unknown");
    expect(await stored("AuditEntry")).not.toContain(ADMIN.password);
  });
});

describe("a token", () => {
  let admin = null;
  beforeAll(async () => {
    admin = await signInAs(server, ADMIN.email);
  });

  test("is stored as a hash, notes its last use, is named in the history, and is git's password", async () => {
    const { id, token, api } = await addToken(server, admin, { name: "Nightly" });
    const listed = async () => (await admin.api.token.list.query()).find((each) => each.id === id);
    expect(await listed()).toMatchObject({ name: "Nightly", lastUsedAt: null });
    await api.learning.add.mutate({ projectId, text: "A lesson" });
    expect(await listed()).toMatchObject({ lastUsedAt: expect.any(Number), lastUsedFrom: "127.0.0.1" });
    expect(await lastAudit(server, "learning.added")).toMatchObject({ actorName: ADMIN.name, tokenName: "Nightly" });
    expect([await stored("ApiToken"), await stored("AuditEntry"), JSON.stringify(await listed())].join()).not.toContain(
      token,
    );
    const headers = { authorization: `Basic ${btoa(`any:${token}`)}` };
    expect(
      (await send(server.url, `/git/${projectId}.git/info/refs?service=git-upload-pack`, { headers })).status,
    ).toBe(200);
  });

  test("for one project makes even an admin a stranger to the rest", async () => {
    const { api } = await addToken(server, admin, { projectId });
    expect(await api.project.list.query()).toMatchObject([{ name: "shop" }]);
    await expect(api.project.get.query({ projectId: otherId })).rejects.toThrow("no such project");
    await expect(api.people.list.query()).rejects.toThrow("takes an admin");
    await expect(addToken(server, { api })).rejects.toThrow("not with a token");
  });

  test("ends when it expires, or at once when its own person revokes it", async () => {
    const [expiring, revoked] = [await addToken(server, admin), await addToken(server, admin)];
    await queryDatabase(server.home, `UPDATE "ApiToken" SET "expiresAt" = '2020-01-01' WHERE id = '${expiring.id}'`);
    const [ofToken, ofBrowser] = [await openSocket(server, revoked), await openSocket(server, admin)];
    const someone = await addPerson(server, "someone");
    await expect(someone.api.token.revoke.mutate({ tokenId: revoked.id })).rejects.toThrow("no such token");
    await admin.api.token.revoke.mutate({ tokenId: revoked.id });
    expect([await isIn(expiring), await isIn(revoked)]).toEqual([false, false]);
    await waitFor(() => ofToken.socket.disconnected);
    expect(ofBrowser.socket.connected).toBe(true);
  });
});
