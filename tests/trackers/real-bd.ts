import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { requireProgram, runProgram, startProgram, temporaryFolder, waitFor } from "../support";
import { installFromCondaForge } from "../support/conda-forge";

const PORT = 3307;
const DOLT_TABLES = `CREATE DATABASE shop;
CREATE TABLE shop.dolt_ignore (pattern VARCHAR(255) PRIMARY KEY, ignored BOOL);
CREATE TABLE shop.dolt_status (table_name TEXT, staged BOOL, status TEXT);
`;

export function findBd() {
  const [mariadb, bwrap, socat] = ["mariadbd", "bwrap", "socat"].map(requireProgram);
  const bd = mariadb && bwrap && socat && installFromCondaForge("beads", "0.62.0", "bd");
  return bd ? { bd, mariadb } : null;
}

/** Dolt's calls that make a version of the data become ones that do nothing. The packet keeps its length. */
const withoutVersioning = (packet: Buffer) =>
  Buffer.from(
    packet.toString("latin1").replace(/CALL DOLT_\w+\(/gi, (call) => `DO ${"CONCAT(".padStart(call.length - 3)}`),
    "latin1",
  );

/**
 * The real bd needs a Dolt server, which neither Debian nor conda-forge has, so MariaDB holds its tables.
 * The `bd` in `binFolder` runs it with an empty home, in a network of its own that has only that database.
 */
export async function startBd({ bd, mariadb }) {
  const [binFolder, data] = [temporaryFolder("bin"), temporaryFolder("sql")];
  const [inner, outer, setUp] = ["inner.sock", "outer.sock", "set-up.sql"].map((name) => join(binFolder, name));
  writeFileSync(setUp, DOLT_TABLES);
  const options = [`--user=${userInfo().username}`, `--datadir=${data}`, `--socket=${inner}`, `--init-file=${setUp}`];
  const loose = ["--skip-grant-tables", "--sql-mode=", "--innodb-log-file-size=4M", "--debug-no-sync"];
  const database = startProgram(mariadb, ["--no-defaults", "--skip-networking", ...options, ...loose]);
  await waitFor(() => database.seen.stderr.includes("ready for connections"));
  const proxy = createServer((client) => {
    const server = connect(inner).on("error", () => client.destroy());
    client.on("data", (packet) => server.write(withoutVersioning(packet)));
    client.on("error", () => {}).on("close", () => server.end());
    server.pipe(client);
  }).listen(outer);
  await once(proxy, "listening");

  const inside = `socat TCP-LISTEN:${PORT},bind=127.0.0.1,fork,nodelay UNIX:${outer} 2>/dev/null &
until grep -q :${PORT.toString(16).toUpperCase().padStart(4, "0")} /proc/net/tcp; do sleep 0.01; done
exec ${bd} "$@"`;
  const isolation =
    "--dev-bind / / --proc /proc --unshare-user --unshare-net --unshare-pid --die-with-parent --clearenv";
  const environment = `--setenv PATH /usr/bin:/bin --setenv HOME ${temporaryFolder("user")} --setenv BEADS_DOLT_SERVER_PORT ${PORT}`;
  const script = `#!/bin/sh\nexec bwrap ${isolation} ${environment} sh -c '${inside}' sh "$@"\n`;
  writeFileSync(join(binFolder, "bd"), script, { mode: 0o755 });

  async function run(cwd, ...args) {
    const { code, stdout, stderr } = await runProgram(join(binFolder, "bd"), args, { cwd });
    if (code !== 0) throw new Error(`bd ${args.join(" ")} failed:\n${stdout}${stderr}`);
    return stdout;
  }
  return {
    binFolder,
    init: (cwd) => run(cwd, "init", "--prefix=shop", `--server-port=${PORT}`, "--skip-hooks", "--skip-agents"),
    json: async (cwd, ...args) => JSON.parse(await run(cwd, "--json", ...args)),
    async stop() {
      proxy.close();
      database.child.kill("SIGKILL");
      await database.finished;
    },
  };
}
