import { addAgent, chooseAgent, ourAgent, unknownAgent } from "./agents";
import { ConfigTable } from "./config-table";
import { firstFile, readAt, readFile } from "./files";
import type { Source, Takeover } from "./takeover";

const NOTHING_INHERITED = "Agents inherit no variable. Name those that they need in the project";
const COMMITS = "Each story always becomes one commit, with a fixed form";
const REASONS = {
  autoCommit: COMMITS,
  commitMessageTemplate: COMMITS,
  outputDir: "The server keeps the output",
  command: "A known agent is found on the worker's PATH. Set agentCommand to run another program",
  envExclude: NOTHING_INHERITED,
  envPassthrough: NOTHING_INHERITED,
  rateLimitHandling: "A run waits for as long as the provider asks, or falls back",
  conflictResolution: "A conflict always goes back to an agent, and the result is checked",
  sandbox: "The sandbox is always on, and shows an agent only its workspace",
  parallel: "Stories land on the run's branch, through its merge queue",
  notifications: "Each person turns notifications on in the dashboard",
  trackerOptions: "A run names its tracker, with --prd, --epic or --tracker",
  trackers: "A run names its tracker, with --prd, --epic or --tracker",
  configVersion: "It only says which form the file has",
};
const STRATEGIES: Record<string, string> = { retry: "retry", skip: "skip", abort: "stop" };

const zeroIsNone = (value: unknown) => (value === 0 ? null : value);

/** Only the chosen one's options become settings. */
function takeAgents(top: ConfigTable): void {
  const { takeover } = top;
  const entries = top.tables("agents");
  const key = ["agent", "defaultAgent", "agentCommand"].find((each) => top.peek(each));
  const wanted = key && top.text(key);
  const chosen = wanted
    ? (entries.find((entry) => entry.peek("name") === wanted) ??
      entries.find((entry) => entry.peek("plugin") === wanted))
    : (entries.find((entry) => entry.peek("default") === true) ?? entries[0]);

  const names = new Map<unknown, string>();
  for (const entry of entries) {
    const agent = ourAgent(String(entry.peek("plugin")));
    if (!agent) {
      entry.skipAll(unknownAgent(String(entry.peek("plugin"))));
      continue;
    }
    const name = entry.text("name") ?? agent;
    entry.ignore("plugin");
    const flags = entry.texts("defaultFlags");
    names.set(name, addAgent(takeover, { name, agent, flags }, entry.place("defaultFlags")));
    if (entry !== chosen) continue;
    chooseAgent(takeover, names.get(name) ?? agent, key ? top.place(key) : entry.place("name"));
    entry.ignore("default");
    entry.table("options").into("model", "model");
    if (entry.peek("timeout") === 0) entry.skip("timeout", "Every iteration has a time limit here");
    else entry.into("timeout", "iterationTimeoutMs");
  }
  const known = (name: string) => names.get(name) ?? ourAgent(name);
  if (key && wanted && !chosen) {
    const agent = known(wanted);
    if (agent) chooseAgent(takeover, agent, top.place(key));
    else top.skip(key, unknownAgent(wanted));
  }
  for (const table of chosen ? [chosen, top] : [top]) {
    const [listed, place] = [table.texts("fallbackAgents"), table.place("fallbackAgents")];
    for (const name of listed.filter((each) => !known(each))) takeover.skip(place, unknownAgent(name));
    const fallbacks = listed.flatMap((name) => known(name) ?? []);
    if (fallbacks.length > 0) takeover.set("fallbackProfiles", fallbacks, place);
  }
}

/** Answers with the tracker's plugin, which names its template. */
function takeTracker(top: ConfigTable): string {
  const entries = top.tables("trackers");
  const key = ["tracker", "defaultTracker"].find((each) => top.peek(each));
  const wanted = key && top.text(key);
  const chosen = entries.find((entry) => (wanted ? entry.peek("name") === wanted : entry.peek("default") === true));
  const plugin = chosen?.text("plugin") ?? wanted ?? "json";
  if (plugin === "json") {
    chosen?.ignore("name", "default");
    for (const options of [top.table("trackerOptions"), chosen?.table("options")]) options?.into("path", "prdPath");
  } else if (!plugin.startsWith("beads")) {
    const place = key ? top.place(key) : (chosen?.place("plugin") ?? "");
    top.takeover.skip(place, `There is no ${plugin} tracker here. ${REASONS.trackers}`);
  }
  return plugin;
}

function takeLoop(top: ConfigTable): void {
  top.into("maxIterations", "maxIterations", zeroIsNone);
  top.into("iterationDelay", "delayMs");
  top.into("progressFile", "progressPath");
  const [errors, parallel, sandbox] = [top.table("errorHandling"), top.table("parallel"), top.table("sandbox")];
  errors.into("strategy", "onFailure", (strategy) => STRATEGIES[String(strategy)] ?? strategy);
  errors.into("maxRetries", "maxFailures", (retries) => (typeof retries === "number" ? retries + 1 : retries));
  const isSerial = (parallel.peek("mode") ?? "never") === "never";
  if (isSerial) parallel.skip("maxWorkers", "The file does not turn the parallel mode on");
  else parallel.into("maxWorkers", "parallel");
  if (isSerial || parallel.peek("maxWorkers") === undefined)
    parallel.into("mode", "parallel", () => (isSerial ? 1 : 3));
  else parallel.ignore("mode");
  if (sandbox.peek("network") === false) sandbox.into("network", "network", () => "none");
  else sandbox.skip("network", "Agents reach only the hosts that the project allows");
}

/** ralph-tui: the config.toml and templates in `folder`, which is a project's or a person's. */
export async function takeRalphTui(takeover: Takeover, source: Source, folder: string): Promise<void> {
  if (!source.paths.some((path) => path.startsWith(`${folder}/`))) return;
  takeover.tools.add("ralph-tui");
  const config = await readFile(takeover, source, `${folder}/config.toml`);
  let tracker = "json";
  let named: { path: string; place: string } | undefined;
  if (config) {
    await ConfigTable.read(takeover, config, REASONS, (top) => {
      top.into("model", "model");
      top.table("agentOptions").into("model", "model");
      takeAgents(top);
      tracker = takeTracker(top);
      takeLoop(top);
      const path = top.text("prompt_template");
      named = path === undefined ? undefined : { path, place: top.place("prompt_template") };
    });
  }
  const own = `${folder}/templates/${tracker}.hbs`;
  const template = (named && (await readAt(takeover, source, named))) ?? (await firstFile(takeover, source, [own]));
  if (template) takeover.useTemplate(template);
  for (const path of source.paths) {
    if (!path.startsWith(`${folder}/templates/`) || path === template?.path) continue;
    takeover.skip(
      path,
      template ? `There is one prompt template, and ${template.path} is used` : "It is another tracker's",
    );
  }
}
