import { AGENTS } from "@/core/agents";
import { CREDENTIAL_KIND_LABELS } from "@/core/profiles/profile";
import { describeRoute } from "@/core/profiles/route";
import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { billPart } from "../../output/bill";
import { table } from "../../output/table";
import { type Part, stdout } from "../../output/terminal";

function section(headings: string[], rows: Part[][]): Part[][] {
  return rows.length === 0 ? [] : [...table([headings.map((heading): Part => ["dim", heading]), ...rows]), []];
}

const ownership = ({ ownerName, isShared }: { ownerName: string; isShared: boolean }) =>
  `${ownerName}, ${isShared ? "shared" : "private"}`;

export default async function list({ json }: { json?: boolean }) {
  const { api } = await connect();
  const [workers, profiles, credentials] = await Promise.all([
    api.worker.list.query({ refresh: true }),
    api.profile.list.query(),
    api.credential.list.query(),
  ]);
  const agents = AGENTS.filter(({ name }) => name !== "command").map(({ name, label }) => ({
    name,
    label,
    workers: workers.flatMap(({ connected, description }) => {
      const found = description.agents.find((agent) => agent.name === name);
      if (!found) return [];
      const { version = null, signedIn = false, sharesLogin } = found;
      return { name: description.name, connected, version, signedIn, sharesLogin };
    }),
  }));
  if (json) {
    stdout.json({ agents, profiles, credentials });
    return EXIT.ok;
  }
  const agentRows = agents.map(({ name, label, workers: places }): Part[] => {
    const described = places.map((worker) => {
      const facts = [worker.version, worker.signedIn && "signed in", !worker.connected && "not connected"].filter(
        Boolean,
      );
      return facts.length > 0 ? `${worker.name} (${facts.join(", ")})` : worker.name;
    });
    return [name, label, described.length > 0 ? described.join(", ") : ["dim", "no worker"]];
  });
  const profileRows = profiles.map((own) => [
    own.name,
    describeRoute({ ...own, profile: null }),
    ownership(own),
    billPart(own.bill),
  ]);
  const credentialRows = credentials.map((own): Part[] => {
    const until = own.coolDown && `at a limit until ${new Date(own.coolDown.until).toLocaleString()}`;
    const trouble = until ?? (own.refusedAt && "refused by its provider");
    return [own.name, own.agent, CREDENTIAL_KIND_LABELS[own.kind], ownership(own), trouble ? ["yellow", trouble] : ""];
  });
  const lines = [
    ...section(["AGENT", "NAME", "INSTALLED ON"], agentRows),
    ...section(["PROFILE", "RUNS", "OWNER", "BILLS"], profileRows),
    ...section(["CREDENTIAL", "AGENT", "KIND", "OWNER", ""], credentialRows),
  ];
  stdout.lines(lines.slice(0, -1));
  return EXIT.ok;
}
