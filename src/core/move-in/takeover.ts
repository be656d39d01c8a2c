import { checkValue } from "../config/spelling";
import { UserError } from "../errors";
import type { SettingName, SettingsLayer } from "../settings";

/** A repository, or a person's config folders. */
export interface Source {
  /** The files in the places where the tools keep theirs. `read` also finds any other. */
  paths: string[];
  read(path: string): Promise<string | null>;
}

export interface FoundFile {
  path: string;
  text: string;
}

/** An agent that needs more than its name and a model. */
export interface FoundProfile {
  name: string;
  agent: string;
  command: string | null;
  flags: string[];
  from: string;
}

export interface FoundTask {
  name: string;
  folder: string;
  phase: string;
  request: string;
  settings: SettingsLayer;
  /** By file name. */
  documents: Record<string, string>;
}

export interface Unused {
  place: string;
  reason: string;
}

/** What can be taken over from other Ralph tools, and what cannot. */
export class Takeover {
  readonly tools = new Set<string>();
  readonly settings: SettingsLayer = {};
  /** The file and key that each setting comes from. */
  readonly origins: Partial<Record<SettingName, string>> = {};
  readonly profiles: FoundProfile[] = [];
  readonly workflows: (FoundFile & { id: string })[] = [];
  readonly prds: (FoundFile & { name: string; storyCount: number; checks: string[] })[] = [];
  readonly learnings: FoundFile[] = [];
  readonly tasks: FoundTask[] = [];
  readonly promptModes: string[] = [];
  readonly unused: Unused[] = [];
  template: FoundFile | null = null;
  /** The text of our own project file. */
  projectFile: string | null = null;

  /** `whyNot` refuses settings that its layer cannot hold. */
  constructor(private readonly whyNot: (name: SettingName) => string | null = () => null) {}

  skip(place: string, reason: string): void {
    this.unused.push({ place, reason: reason.replace(/\.?$/, ".") });
  }

  /** The first to give a setting a value wins. */
  set(name: SettingName, value: unknown, place: string): void {
    const reading = checkValue(name, value);
    const refusal = this.whyNot(name);
    const rival = this.origins[name];
    if (reading.problem !== undefined) this.skip(place, reading.problem);
    else if (refusal) this.skip(place, refusal);
    else if (rival === undefined) {
      Object.assign(this.settings, reading.layer);
      this.origins[name] = place;
    } else if (JSON.stringify(this.settings[name]) !== JSON.stringify(reading.layer[name])) {
      this.skip(place, `${rival} sets this already`);
    }
  }

  useTemplate(file: FoundFile): void {
    const rival = this.template?.path ?? this.origins.promptTemplate;
    if (rival) this.skip(file.path, `There is one prompt template, and that of ${rival} is used`);
    else this.template = file;
  }

  /** A file that cannot be read is named, and does not keep the others out. */
  async attempt(path: string, take: () => Promise<void> | void): Promise<void> {
    try {
      await take();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.skip(path, error.message.startsWith(`${path}: `) ? error.message.slice(path.length + 2) : error.message);
    }
  }
}
