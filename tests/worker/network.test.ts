import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { findMirrors } from "../../worker/network/mirrors";
import { tunnelUpstream, upstreamFor } from "../../worker/network/upstream";
import { requireProgram, writeFiles } from "../support";
import { ask, startListener } from "./listeners";
import { eventually, makeRig } from "./rig";

const allWays = (url) =>
  Object.values(ask)
    .map((way) => way(url))
    .join("; ");
const variables = (values) => Object.entries(values).map(([name, value]) => ({ name, value, isSecret: false }));

describe.skipIf(!requireProgram("curl"))("a sandbox's network", () => {
  test.each(["restricted", "open", "none"])("keeps an unlisted listener closed when it is %s", async (network) => {
    const listener = await startListener();
    const { url, port } = listener;
    const rig = makeRig();
    const command = `${allWays(url)}; ${ask.byProxy(`http://localhost:${port}`)}`;
    const fields = { confinement: { network }, variables: variables({ APP_BASE_URL: url }) };
    const setup = { command, inputs: null, timeoutMs: 60_000 };
    const run = await rig.agent(command, { ...fields, setup });
    for (const stream of ["setup", "stdout"]) {
      expect(run.output(stream)).toMatch(/^unreachable\nBlocked by .*\nrefused\nBlocked by .*\n$/);
    }
    expect(run.output("note")).toContain(`The sandbox blocked 127.0.0.1:${port}`);
    expect(listener.connections).toBe(0);
  });

  test("gives a set-up with secrets, on an agent's changes, only the hosts that it used before", async () => {
    const [used, other] = [await startListener(), await startListener()];
    const rig = makeRig();
    const setUp = (keepsCaches, ...listeners) => {
      const command = listeners.map(({ port }) => ask.byProxy(`http://localhost:${port}`)).join("; ");
      const secret = { name: "SHOP_KEY", value: "key-of-the-shop", isSecret: true };
      return rig.checks(["true"], {
        variables: [secret],
        setup: { command, inputs: null, timeoutMs: 60_000, keepsCaches },
      });
    };
    await setUp(true, used);
    // A name that is allowed is looked up, and is then refused for its address. Any other is refused by name.
    const notes = (await setUp(false, used, other)).output("note");
    expect(notes).toMatch(new RegExp(`leads to the internal address \\S+:${used.port}`));
    expect(notes).toContain(`blocked localhost:${other.port}`);
  });

  test("reaches a listed listener in every way, and no other port", async () => {
    const [listed, other] = [await startListener(), await startListener()];
    const confinement = { allowedHosts: [`localhost:${listed.port}`] };
    const run = await makeRig().checks([`${allWays(listed.url)}; ${ask.byTunnel(other.url)}`], { confinement });
    expect(run.output("check")).toBe("outside\noutside\noutside\nrefused\n");
    expect(other.connections).toBe(0);
  });

  test("lets a server inside have a port that is taken outside", async () => {
    const { port, url } = await startListener();
    const server = `require("http").createServer((_, r) => r.end("inside")).listen(${port}, () => fetch("${url}").then((r) => r.text()).then((t) => { console.log(t); process.exit(); }))`;
    expect((await makeRig().agent(`node -e '${server}'`)).output()).toBe("inside\n");
  });

  test("gives the configured endpoint to an agent, even with no network or a client that knows no proxy", async () => {
    const model = await startListener();
    const rig = makeRig();
    const fields = { confinement: { network: "none" }, variables: variables({ OLLAMA_HOST: model.url }) };
    const run = await rig.agent(
      `node -e 'fetch(process.env.OLLAMA_HOST).then((r) => r.text()).then(console.log)'`,
      fields,
    );
    expect(run.output()).toBe("outside\n\n");
    expect((await rig.checks([ask.directly(model.url)], fields)).output("check")).toBe("unreachable\n");
  });

  test("forwards a named service as plain TCP, however much it sends", async () => {
    const service = await startListener((_request, response) => response.end(Buffer.alloc(20_000_000)));
    const confinement = { forwards: [`db=15432:${service.host}`] };
    const run = await makeRig().checks(["curl -s http://127.0.0.1:15432 | wc -c"], { confinement });
    expect(run.output("check")).toBe("20000000\n");
  });

  test("takes pipelined requests in turn, and ends a connection that sends too many ahead", async () => {
    let open = 0;
    let most = 0;
    const listener = await startListener((request, response) => {
      most = Math.max(most, ++open);
      setTimeout(() => {
        open--;
        response.end(`answer${request.url}\n`);
      }, 50);
    });
    const rig = makeRig({
      "send.js": `const paths = Array.from({ length: process.argv[2] }, (_, number) => number);
const head = (path) => \`GET ${listener.url}/\${path} HTTP/1.1\\r\\nHost: x\\r\\n\`;
const socket = require("net").connect(new URL(process.env.http_proxy).port, "127.0.0.1").on("error", () => {});
socket.write(paths.map(head).join("\\r\\n") + "Connection: close\\r\\n\\r\\n");
socket.pipe(process.stdout);`,
    });
    const confinement = { allowedHosts: [listener.host] };
    const answers = async (count) =>
      (await rig.checks([`node send.js ${count}`], { confinement })).output("check").match(/answer.*/g);
    expect(await answers(3)).toEqual(["answer/0", "answer/1", "answer/2"]);
    expect(await answers(200)).toBeNull();
    expect(most).toBe(1);
  });

  test("sends no key in a TRACE, or out of the base URL's path", async () => {
    const model = await startListener();
    const fields = { variables: variables({ OPENAI_API_KEY: "real-key", OPENAI_BASE_URL: `${model.url}/v1` }) };
    const call = (path, method = "GET") =>
      `curl -s -o /dev/null -w '%{http_code} ' -X ${method} -H "api-key: $OPENAI_API_KEY" "$OPENAI_BASE_URL/${path}"`;
    const calls = [call("models", "TRACE"), call("..%2Fadmin"), call("..;/admin"), call("models/a%2Fb")];
    expect((await makeRig().agent(calls.join("; "), fields)).output("stdout").trim()).toBe("404 400 400 200");
    expect(model.requests.map(({ url }) => url)).toEqual(["/v1/models/a%2Fb"]);
  });

  test("reaches the worker's mirror, without its password", async () => {
    const mirror = await startListener();
    const rig = makeRig();
    writeFiles(rig.userHome, {
      ".npmrc": `registry=http://me:hunter2@${mirror.host}/npm/\r\n//x/:_authToken=hunter2\r\n`,
    });
    const run = await rig.checks(['curl -s "$npm_config_registry"; env | grep -c hunter2']);
    expect(run.output("check")).toBe("outside\n0\n");
    writeFiles(rig.userHome, { ".config/pip/pip.conf": "[global]\nindex-url = https://a:b@pip.example/simple\n" });
    expect(findMirrors(rig.machine).environment.PIP_INDEX_URL).toBe("https://pip.example/simple");
  });

  test("keeps a key outside: the model gets it, and the agent a token for one iteration", async () => {
    const key = "real-key-of-the-project";
    let finish = () => {};
    const model = await startListener((_request, response) => {
      response.write("first\n");
      finish = () => response.end("second\n");
    });
    const rig = makeRig();
    const fields = { variables: variables({ ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: `${model.url}/base/` }) };
    const call = (token) => `curl -sN -d body -H "x-api-key: ${token}" "$ANTHROPIC_BASE_URL/v1/messages?beta=true"`;
    const look = "cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline >seen 2>/dev/null; echo $ANTHROPIC_API_KEY >token";
    const run = rig.startAgent(`${look}; ${call("$ANTHROPIC_API_KEY")}`, fields);
    await eventually(() => expect(run.output()).toBe("first\n"));
    finish();
    await run.done;
    expect(run.output()).toBe("first\nsecond\n");
    expect(run.file("seen")).toContain(run.file("token"));
    expect(run.file("seen")).not.toContain(key);
    expect((await rig.agent(call(run.file("token")), fields)).output()).toContain("lacks this iteration's token");
    expect(model.requests).toMatchObject([{ url: "/base/v1/messages?beta=true", headers: { "x-api-key": key } }]);
  });
});

test("the worker's own proxy is used for all but loopback and its exceptions", () => {
  const machine = { environment: { HTTPS_PROXY: "proxy.example:3128", no_proxy: ".corp.example, 10.0.0.0/8" } };
  const proxyOf = (host) => upstreamFor({ host, port: 443 }, machine)?.host;
  expect(proxyOf("example.com")).toBe("proxy.example:3128");
  for (const host of ["localhost", "corp.example", "git.corp.example", "10.1.2.3"])
    expect(proxyOf(host)).toBeUndefined();
});

test("a tunnel through the worker's own proxy signs in to it", async () => {
  const [proxy, service] = [await startListener(), await startListener()];
  const asked = [];
  proxy.server.on("connect", ({ url, headers }, socket) => {
    asked.push([url, headers["proxy-authorization"]]);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(service.port, "127.0.0.1")).pipe(socket);
  });
  const target = { host: "127.0.0.1", port: service.port };
  const socket = await tunnelUpstream(new URL(`http://a:b@${proxy.host}`), target, new AbortController().signal);
  socket.write("GET / HTTP/1.0\r\n\r\n");
  expect(await text(socket)).toContain("outside");
  expect(asked).toEqual([[service.host, "Basic YTpi"]]);
});
