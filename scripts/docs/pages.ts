import { mcpPage, restPage } from "./api";
import { commandsPage } from "./commands";
import { environmentPage } from "./environment";
import { settingsPage } from "./settings";
import { workflowFormatPage } from "./workflow-format";

/** The text of each generated page, by its path. */
export function referencePages(): Record<string, string> {
  return {
    "docs/reference/commands.md": commandsPage(),
    "docs/reference/settings.md": settingsPage(),
    "docs/reference/environment.md": environmentPage(),
    "docs/reference/workflow-format.md": workflowFormatPage(),
    "docs/reference/rest.md": restPage(),
    "docs/reference/mcp.md": mcpPage(),
  };
}
