import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { realPath } from "./files";

/** The machine that a worker runs on, as its owner has set it up. */
export interface Machine {
  dataFolder: string;
  userHome: string;
  environment: Record<string, string | undefined>;
}

export function thisMachine(dataFolder: string): Machine {
  return {
    dataFolder: realpathSync(dataFolder),
    userHome: realPath(homedir()) ?? homedir(),
    environment: process.env,
  };
}
