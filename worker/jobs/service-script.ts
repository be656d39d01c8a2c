import { formatDuration } from "@/core/format";
import { DEFAULT_READY_TIMEOUT_MS, type Service } from "@/core/project/services";
import { quote } from "@/core/shell";

/**
 * start COMMAND PROBE SECONDS OUTPUT prints "ready", "late" or the command's exit code, whichever comes first.
 * Exit code 0 is no failure: such a command has put its server in the background.
 */
const START = `start() {
  {
    (exec 3>&1 >"$4" 2>&1; /bin/sh -c "$1" 3>&- || { code=$?; echo "Exited with code $code."; echo $code >&3; }) &
    (until said=$(/bin/sh -c "$2" 2>&1); do
      [ "$said" = "\${last-}" ] || printf 'Probe: %s\\n' "$said" >"$4"
      last=$said; echo waiting || exit; sleep 0.05
    done; echo ready) &
    (sleep "$3"; echo late) &
  } </dev/null 2>/dev/null | while read -r outcome; do [ "$outcome" = waiting ] || { echo "$outcome"; break; }; done
}`;

const timeoutOf = (service: Service) => service.readyTimeoutMs ?? DEFAULT_READY_TIMEOUT_MS;

export interface ScriptPaths {
  /** Where services start. */
  root: string;
  /** One for each service. */
  outputs: string[];
  /** Gets one line before the command starts: "ready", or a service's number and its outcome. */
  status: string;
}

/** Starts the services in order, and then becomes the command in its arguments. */
export function serviceScript(services: Service[], paths: ScriptPaths, isOptional: boolean): string {
  const steps = services.map((service, number) => {
    const words = [service.command, service.ready ?? ":", `${timeoutOf(service) / 1000}`, paths.outputs[number] ?? ""];
    return `outcome=$(start ${words.map(quote).join(" ")}); [ "$outcome" = ready ] || { echo "${number} $outcome"; exit 1; }`;
  });
  return `${START}
(cd ${quote(paths.root)}\n${steps.join("\n")}\necho ready) >${quote(paths.status)} || ${isOptional ? ":" : "exit 1"}
exec "$@"`;
}

/** The service that a status line blames, and a sentence on it. */
export function readStatus(services: Service[], line: string): { number: number; sentence: string } | null {
  const [, number, outcome] = /^(\d+) (\w*)/.exec(line) ?? [];
  const service = services[Number(number)];
  if (!service) return null;
  const what =
    outcome === "late"
      ? `was not ready after ${formatDuration(timeoutOf(service))}`
      : `exited with code ${outcome} before it was ready`;
  return { number: Number(number), sentence: `The service ${service.name} ${what}.` };
}
