import { stringify } from "yaml";
import type { Check } from "../checks";

export const STARTER_PROMPT_PATH = ".ralph-fleet/prompt.hbs";

/** The built-in prompt by its parts, so that it gains from later versions of them. */
export const STARTER_PROMPT = `{{!--
  What an agent is told for each story, as a Handlebars template. "ralph-fleet template render" prints the result.
  Write your team's own instructions after "rules". Then let them apply with "ralph-fleet config accept".
--}}
{{> rules}}

{{> project}}

{{> memory}}
{{> story}}
{{> last-attempt}}
`;

export function starterPrd(name: string): string {
  return `${JSON.stringify({ name, description: "", userStories: [] }, null, 2)}\n`;
}

export function starterProjectFile({ setup, checks }: { setup: string | null; checks: Check[] }): string {
  const commands = checks.map(({ command }) => command);
  return `# Ralph Fleet's settings for this project. "ralph-fleet config show" lists all that there are.
# A change applies once a person has accepted it: "ralph-fleet config accept".

# Prepares a workspace.
${setup ? stringify({ setup }) : "# setup: npm ci\n"}
# A story is done when all of these pass on its commit.
${commands.length > 0 ? stringify({ checks: commands }) : "# checks:\n#   - npm test\n"}
promptPath: ${STARTER_PROMPT_PATH}

# agent: claude
# maxCostUsd: 50
# iterationTimeout: 30m
`;
}
