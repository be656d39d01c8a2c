import { type ExitCode, exit } from "../exit";

/** An action whose module is loaded only when its command is called, and whose result ends the process. */
export function lazy<Args extends unknown[]>(load: () => Promise<{ default: (...args: Args) => Promise<ExitCode> }>) {
  return async (...args: Args) => {
    await exit(await (await load()).default(...args));
  };
}

/** The same, for a module that holds a family of subcommands. */
export function lazyNamed<Name extends string, Args extends unknown[]>(
  load: () => Promise<Record<NoInfer<Name>, (...args: Args) => Promise<ExitCode>>>,
  name: Name,
) {
  return lazy(async () => ({ default: (await load())[name] }));
}
