import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { COMPLETION_MARKER } from "@/core/claim";
import { temporaryFolder, writeFiles } from "../support";

export const REPLY = { fresh: 1000, cacheRead: 400, cacheWrite: 200, output: 100 };
export const REPORTED_USD = 0.25;

/** One request to the model. `model` is a word of the shell. */
export const askModel = (model) =>
  `curl -s -H "x-api-key: $ANTHROPIC_API_KEY$CLAUDE_CODE_OAUTH_TOKEN" -d "{\\"model\\":\\"${model}\\"}" "$ANTHROPIC_BASE_URL/v1/messages"`;

/** Stands in for Claude Code: the provider's one reply is its result. A story called "local" asks no provider. */
const CLAUDE = `#!/bin/sh
[ "$1" = --version ] && { echo 1.2.3; exit; }
cat >/dev/null
echo "$*" >"$RALPH_STORY_ID.txt"
if [ "$RALPH_STORY_ID" = local ]; then echo '{"type":"result","result":"${COMPLETION_MARKER}"}'; exit; fi
${askModel("$(echo \"$*\" | sed 's/.*--model \\([^ ]*\\).*/\\1/')")}
echo
`;

/** Stands in for Codex: it asks where its settings say, and notes which keys it was given. */
const CODEX = `#!/bin/sh
[ "$1" = --version ] && { echo 4.5.6; exit; }
cat >/dev/null
setting() { sed -n "s/^$1 = \\"\\(.*\\)\\"/\\1/p" ~/.codex/config.toml; }
curl -s -o /dev/null -H "x-api-key: $(printenv "$(setting env_key)")" -d {} "$(setting base_url)/responses"
env | grep -oE '^[A-Z_]+(API_KEY|ACCESS_TOKEN)' >"$RALPH_STORY_ID.txt"
echo '{"type":"item.completed","item":{"type":"agent_message","text":"${COMPLETION_MARKER}"}}'
echo '{"type":"turn.completed"}'
`;

/** A PATH on which those stand-ins come first. */
export function pathWithStandIn() {
  const folder = temporaryFolder("agents");
  writeFiles(folder, { claude: CLAUDE, codex: CODEX });
  for (const name of ["claude", "codex"]) chmodSync(join(folder, name), 0o755);
  return `${folder}:${process.env.PATH}`;
}

/** Notes the key of each request. `refusals` holds, by key, the status that it answers with instead. */
export async function startProvider() {
  const [keys, paths, refusals] = [[], new Set(), new Map()];
  const server = createServer(async (request, response) => {
    const { model } = await json(request);
    const key = request.headers["x-api-key"];
    const status = refusals.get(key);
    keys.push(key);
    paths.add(request.url);
    response.writeHead(status ?? 200, {
      "content-type": "application/json",
      ...(status === 429 && { "retry-after": "3600" }),
    });
    const usage = {
      ...{ input_tokens: REPLY.fresh, output_tokens: REPLY.output },
      ...{ cache_read_input_tokens: REPLY.cacheRead, cache_creation_input_tokens: REPLY.cacheWrite },
    };
    const totals = {
      ...{ inputTokens: REPLY.fresh, outputTokens: REPLY.output },
      ...{ cacheReadInputTokens: REPLY.cacheRead, cacheCreationInputTokens: REPLY.cacheWrite },
    };
    const answer = status
      ? {
          is_error: true,
          api_error_status: status,
          terminal_reason: "api_error",
          error: { message: "Refused" },
          result: "Refused",
        }
      : { model, usage, total_cost_usd: REPORTED_USD, modelUsage: { [model]: totals }, result: COMPLETION_MARKER };
    response.end(JSON.stringify({ type: "result", ...answer }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, keys, paths, refusals, stop: () => server.close().closeAllConnections() };
}
