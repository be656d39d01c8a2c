import type { Environment } from "../environment";
import type { Lifetime } from "./lifetime";
import type { Output } from "./output";

export interface ServeOptions {
  port?: number;
  host?: string;
  /** Of the embedded worker. With 0 there is none. */
  slots?: number;
  /** Started by a command: takes any port if the default is taken, logs to a file, has its worker asleep, and leaves when unused. */
  background?: boolean;
}

export interface Surroundings extends Output {
  home: string;
  shortHome: string;
  environment: Environment;
  lifetime: Lifetime;
}
