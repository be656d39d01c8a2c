export function auditExportPath(format: string, filter: Record<string, string | undefined>): string {
  const given = Object.entries(filter).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `/api/audit.${format}?${new URLSearchParams(given)}`;
}
