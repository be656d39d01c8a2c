/** Such as "ralph-fleet-20260131T093000Z.tar.gz", which sorts by time. */
export function backupName(prefix: string, at: Date): string {
  return `${prefix}-${at.toISOString().replace(/[-:]|\.\d+/g, "")}.tar.gz`;
}
