import { join } from "node:path";
import { build } from "plist";

export type Role = "server" | "worker";

interface Service {
  role: Role;
  command: string[];
  environment: Record<string, string>;
  dataFolder: string;
}

export interface ServiceManager {
  path(role: Role): string;
  render(service: Service): string;
  start(role: Role): string[];
  stop(role: Role): string[];
}

/** A worker drains on SIGTERM, and an iteration has 30 minutes by default. */
const STOP_SECONDS = { server: 120, worker: 35 * 60 };

/** One word of a unit file, in which % starts a specifier. */
const word = (text: string) => JSON.stringify(text).replaceAll("%", "%%");

export function systemd(configHome: string): ServiceManager {
  const unit = (role: Role) => `ralph-fleet-${role}.service`;
  return {
    path: (role) => join(configHome, "systemd/user", unit(role)),
    render: ({ role, command, environment }) => `[Unit]
Description=Ralph Fleet ${role}

[Service]
ExecStart=${command.map((part) => word(part).split("$").join("$$")).join(" ")}
${Object.entries(environment)
  .map(([name, value]) => `Environment=${word(`${name}=${value}`)}`)
  .join("\n")}
Restart=on-failure
RestartSec=5
${role === "worker" ? "# The server has refused or removed it.\nRestartPreventExitStatus=2\n" : ""}# The first signal is for the main process, which ends the others in order.
KillMode=mixed
TimeoutStopSec=${STOP_SECONDS[role]}
# An agent that runs out of memory fails its own iteration only.
OOMPolicy=continue

[Install]
WantedBy=default.target
`,
    start: (role) => [
      "loginctl enable-linger",
      "systemctl --user daemon-reload",
      `systemctl --user enable ${unit(role)}`,
      `systemctl --user restart ${unit(role)}`,
    ],
    stop: (role) => [`systemctl --user disable --now ${unit(role)}`],
  };
}

export function launchd(userHome: string): ServiceManager {
  const label = (role: Role) => `ralph-fleet.${role}`;
  return {
    path: (role) => join(userHome, "Library/LaunchAgents", `${label(role)}.plist`),
    render({ role, command, environment, dataFolder }) {
      const log = join(dataFolder, `${role}.log`);
      return build({
        Label: label(role),
        ProgramArguments: command,
        EnvironmentVariables: environment,
        RunAtLoad: true,
        KeepAlive: { SuccessfulExit: false },
        ExitTimeOut: STOP_SECONDS[role],
        StandardOutPath: log,
        StandardErrorPath: log,
      });
    },
    start: (role) => [`launchctl bootstrap gui/$UID ~/Library/LaunchAgents/${label(role)}.plist`],
    stop: (role) => [`launchctl bootout gui/$UID/${label(role)}`],
  };
}
