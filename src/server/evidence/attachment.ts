import type { ServerResponse } from "node:http";

/** What agents and checks wrote is only ever saved to disk, never shown as a page of this origin. */
export function startAttachment(response: ServerResponse, fileName: string): void {
  response.writeHead(200, {
    "Content-Type": "application/octet-stream",
    "Content-Disposition": `attachment; filename="${fileName.replace(/[^\w.-]+/g, "_").slice(-150)}"`,
    "Cache-Control": "private, no-store",
  });
}
