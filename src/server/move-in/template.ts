import type { Takeover } from "@/core/move-in/takeover";
import { promptTemplateSchema } from "@/core/prompt/settings";
import type { Config } from "../config";
import { parseInput } from "../operation";
import { checkTemplate } from "../template/check";

/** A template that saving would refuse is named among the unused, before anyone accepts it. */
export async function dropFaultyTemplate(config: Config, takeover: Takeover): Promise<void> {
  const { template } = takeover;
  if (!template) return;
  takeover.template = null;
  await takeover.attempt(template.path, async () => {
    await checkTemplate(config, { promptTemplate: parseInput(promptTemplateSchema, template.text) });
    takeover.template = template;
  });
}
