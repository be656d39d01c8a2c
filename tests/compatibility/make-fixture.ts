// `npm run fixture` runs this with no network, another host name and an empty /srv, so that it keeps nothing of a machine.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { packageVersion } from "@/node/package";
import { addToken, signInAs } from "../access/team";
import { startScriptedServer } from "../browser/run-fixtures/runs";
import { ADMIN, createAdmin, waitFor } from "../support";
import { addProject, fillRuns } from "./fill-runs";
import { fillTeam } from "./fill-team";
import { fixturePaths } from "./fixture";
import { recordAnswers } from "./record-answers";

const receiver = createServer((_request, response) => response.end()).listen(0, "127.0.0.1");
await once(receiver, "listening");
const server = await startScriptedServer(1);
try {
  await createAdmin(server);
  // The owner's token would put the name of this machine's user into the history.
  const { api, headers } = await signInAs(server, ADMIN.email);
  const { token } = await addToken(server, { api });
  const asAdmin = { url: server.url, home: server.home, api, token };

  const project = await addProject(asAdmin);
  const { projectId } = project;
  const { member } = await fillTeam(
    asAdmin,
    projectId,
    `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`,
  );
  const { paused } = await fillRuns(asAdmin, project);
  await waitFor(async () => JSON.stringify(await api.delivery.listOwn.query()).includes('"delivered"'));

  const answers = await recordAnswers(server.url, headers, projectId);
  const backup = await fetch(`${server.url}/api/backup`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
  });
  if (!backup.ok) throw new Error(await backup.text());

  const paths = fixturePaths(packageVersion());
  const facts = { admin: ADMIN.email, member, password: ADMIN.password, paused };
  mkdirSync(paths.folder, { recursive: true });
  writeFileSync(paths.backup, Buffer.from(await backup.arrayBuffer()));
  writeFileSync(paths.answers, `${answers.join("\n")}\n`);
  writeFileSync(paths.facts, `${JSON.stringify(facts, null, 2)}\n`);
  console.log(`Wrote ${paths.folder}, with ${answers.length} answers.`);
} finally {
  await server.stop();
  receiver.close();
}
