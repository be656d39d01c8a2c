import { once } from "node:events";
import { createServer } from "node:http";
import { LLMock } from "@copilotkit/aimock";
import { KEY, REPLY } from "./cases";

const USAGE = {
  ...{ input_tokens: REPLY.fresh, prompt_tokens: REPLY.fresh, promptTokenCount: REPLY.fresh },
  ...{ output_tokens: REPLY.output, completion_tokens: REPLY.output, candidatesTokenCount: REPLY.output },
};

/** Each agent's shell tool, and what it wants besides the command. */
const SHELL_TOOLS = {
  Bash: (command) => ({ command }),
  bash: (command) => ({ command, description: "Run it" }),
  exec_command: (cmd) => ({ cmd }),
  run_shell_command: (command) => ({ command }),
  Execute: (command) => ({ command, summary: "Run it", riskLevel: "low", riskLevelReason: "A test" }),
};

/** Asks for `command` until it has had `calls` results, and then says `lastWords`. */
export async function startAnsweringModel({ command, calls = 1, lastWords = "" }) {
  const seen = { requests: 0, prompt: "" };
  const model = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 12, auth: { apiKeys: [KEY] } });
  model.on({ predicate: () => true }, ({ model: asked, messages, tools = [] }) => {
    seen.requests++;
    seen.prompt ||= JSON.stringify(messages);
    const name = tools.map((tool) => tool.function?.name).find((each) => SHELL_TOOLS[each]);
    const results = messages.filter(({ role }) => role === "tool").length;
    if (!name || results >= calls) return { content: lastWords, usage: USAGE };
    const toolCalls = [{ name, arguments: JSON.stringify(SHELL_TOOLS[name](`${command} # ${results}`)) }];
    // The real Gemini API has no reason of its own for a tool call.
    return { content: "Running it.", toolCalls, usage: USAGE, ...(/gemini/.test(asked) && { finishReason: "stop" }) };
  });
  await model.start();
  return { url: model.url, seen, stop: () => model.stop() };
}

/** Its body has no code, so that only the status tells. */
export async function startRefusingModel(status, headers = {}) {
  const seen = { requests: 0, prompt: "" };
  const server = createServer((request, response) => {
    if (request.method === "POST") seen.requests++;
    request.resume();
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify({ error: { code: status, message: `Refused ${KEY}` } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, seen, stop: () => server.close().closeAllConnections() };
}
