import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Spending } from "@/core/agents/spending";
import { ifPresent, listFolder, readRecord, writeRecord } from "../files";

/** What running agents have used so far, on disk, so that it is still reported after a fault or the worker's death. */
export class Ledger {
  private readonly leases: Set<string>;

  constructor(private readonly folder: string) {
    this.leases = new Set(listFolder(folder));
  }

  /** A full disk must not fail the model's reply. */
  note(lease: string, spending: Spending): void {
    this.leases.add(lease);
    ifPresent(() => {
      mkdirSync(this.folder, { recursive: true });
      writeRecord(join(this.folder, lease), spending);
    });
  }

  read(lease: string): Spending | undefined {
    return (this.leases.has(lease) && readRecord<Spending>(join(this.folder, lease))) || undefined;
  }

  close(lease: string): void {
    if (this.leases.delete(lease)) rmSync(join(this.folder, lease), { force: true });
  }

  /** Drops what no job will report any more. */
  keepOnly(leases: string[]): void {
    for (const lease of this.leases) if (!leases.includes(lease)) this.close(lease);
  }
}
