import { readEnvironmentLayer } from "@/core/config/environment";
import { entriesOf } from "@/core/config/spelling";
import { type SettingsLayer, withImpliedAgents } from "@/core/settings";

/** A run's layer with the environment's beneath it. The server takes them as one, and is told which is which. */
export function overEnvironment(flags: SettingsLayer) {
  const environment = readEnvironmentLayer(process.env);
  const own = withImpliedAgents(flags);
  const hosts = [...(environment.allowedHosts ?? []), ...(flags.allowedHosts ?? [])];
  const fromEnvironment = entriesOf(withImpliedAgents(environment)).flatMap(([name]) => (name in own ? [] : [name]));
  if (fromEnvironment.length === 0 && !environment.allowedHosts) return { settings: flags, fromEnvironment };
  return { settings: { ...environment, ...own, ...(hosts.length > 0 && { allowedHosts: hosts }) }, fromEnvironment };
}
