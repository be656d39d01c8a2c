import { firstPromptInput } from "@/core/prompt/preview";
import { renderPrompt } from "@/core/prompt/render";
import { DEFAULT_SETTINGS, type SettingsLayer } from "@/core/settings";
import type { Config } from "../config";
import { loadStoryLoop } from "../workflow/built-in";

/** Throws a UserError that names the place and the cause. */
export async function checkTemplate({ packageRoot }: Config, { promptTemplate }: SettingsLayer): Promise<void> {
  if (!promptTemplate) return;
  renderPrompt(firstPromptInput(await loadStoryLoop(packageRoot), undefined, { ...DEFAULT_SETTINGS, promptTemplate }));
}
