import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Spending } from "@/core/agents/spending";
import { ifPresent, listFolder, readRecord, writeRecord } from "../files";

/** What running agents have used so far, on disk, so that it is still reported after a fault or the worker's death. */
export class Ledger {
  private readonly entries = new Map<string, Spending>();

  constructor(private readonly folder: string) {
    for (const lease of listFolder(folder)) {
      const spending = readRecord<Spending>(join(folder, lease));
      if (spending) this.entries.set(lease, spending);
      else rmSync(join(folder, lease), { force: true });
    }
  }

  /** A full disk must not fail the model's reply. */
  note(lease: string, spending: Spending): void {
    this.entries.set(lease, spending);
    ifPresent(() => {
      mkdirSync(this.folder, { recursive: true });
      writeRecord(join(this.folder, lease), spending);
    });
  }

  read(lease: string): Spending | undefined {
    return this.entries.get(lease);
  }

  all(): Record<string, Spending> {
    return Object.fromEntries(this.entries);
  }

  close(lease: string): void {
    if (this.entries.delete(lease)) rmSync(join(this.folder, lease), { force: true });
  }

  /** Drops what no job will report any more. */
  keepOnly(leases: string[]): void {
    for (const lease of this.entries.keys()) if (!leases.includes(lease)) this.close(lease);
  }
}
