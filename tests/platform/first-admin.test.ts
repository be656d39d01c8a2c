import { afterAll, beforeAll, expect, test } from "vitest";
import { ADMIN, connectTo, signIn, startServer } from "../support";
import { queryDatabase, send } from "./helpers";

let server: Awaited<ReturnType<typeof startServer>>;
let link: string;
let token: string | null;

beforeAll(async () => {
  server = await startServer({ slots: 0 });
  link = /\S+\/setup\?token=\S+/.exec(server.output)?.[0] ?? "";
  token = new URL(link).searchParams.get("token");
});
afterAll(() => server.stop());

const claim = (fields) => send(server.url, "/api/setup", { method: "POST", body: JSON.stringify(fields) });
const isNeeded = async () => JSON.parse((await send(server.url, "/api/setup")).body).needed;

test("the owner gets the link that the server printed", async () => {
  expect((await server.api.system.status.query()).setupUrl).toBe(link);
});

test("nobody without the link claims the server", async () => {
  for (const guess of [undefined, "", "0".repeat(64), null, ["a"], server.token]) {
    expect((await claim({ ...ADMIN, token: guess })).status).toBe(403);
  }
  expect(await isNeeded()).toBe(true);
});

test("bad input names its cause, and does not use the link up", async () => {
  const post = (body: string) => send(server.url, "/api/setup", { method: "POST", body });
  expect((await claim({ ...ADMIN, token, password: "short" })).body).toContain("password: Use at least 8");
  expect((await claim({ ...ADMIN, token, email: "nobody" })).body).toContain("email: Enter an email");
  expect((await claim({ ...ADMIN, token, name: "a\u0000b" })).body).toContain("name: Use no control");
  expect(await post("{")).toMatchObject({ status: 400, body: expect.stringContaining("not JSON") });
  expect(await post(" ".repeat(100_000))).toMatchObject({ status: 400, body: expect.stringContaining("bytes") });
  expect(await isNeeded()).toBe(true);
});

test("of several who use the link at once, one becomes the admin", async () => {
  const people = [1, 2, 3, 4].map((number) => ({ ...ADMIN, email: `admin${number}@example.com` }));
  const statuses = (await Promise.all(people.map((person) => claim({ ...person, token })))).map(({ status }) => status);
  expect(statuses.toSorted()).toEqual([200, 409, 409, 409]);

  const winner = people[statuses.indexOf(200)];
  const { cookie } = await signIn(server.url, winner);
  expect(await connectTo(server.url, { cookie }).account.me.query()).toMatchObject({
    email: winner.email,
    isAdmin: true,
  });
  expect(await queryDatabase(server.home, 'SELECT "passwordHash" FROM "User"')).toEqual([
    { passwordHash: expect.stringMatching(/^scrypt\$32768\$/) },
  ]);
  expect(await isNeeded()).toBe(false);
  expect((await server.api.system.status.query()).setupUrl).toBeNull();
});
