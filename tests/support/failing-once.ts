import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** A command that fails the first time only. It counts outside the sandbox, where no clean-up reaches. */
export async function failingOnce() {
  let calls = 0;
  const server = createServer((_request, response) => response.end(calls++ === 0 ? "1" : "0"));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${(server.address() as { port: number }).port}`;
  const command = `node -e 'fetch("http://${host}").then((r) => r.text()).then((code) => process.exit(+code))'`;
  return { command, allowedHosts: [host] };
}
