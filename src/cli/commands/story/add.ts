import { badInput } from "../../failures";
import { canAsk } from "../../output/ask";
import type { StoryFlags } from "../../program/prd-commands";
import { askForFields, fieldsOf } from "../../story/fields";
import { checked, openPlace } from "../../story/place";
import { report } from "../../story/report";

export default async function add(flags: StoryFlags & { id?: string }) {
  const place = await openPlace(flags, { mayCreate: true });
  const { title, ...fields } = canAsk() ? await askForFields(fieldsOf(flags)) : fieldsOf(flags);
  if (!title) throw badInput("Give the story a title with -t.");
  const stories = await place.change(checked([{ type: "add", story: { ...fields, title, id: flags.id } }]));
  const added = stories.slice(-1);
  return report(flags, [[`Added ${added[0]?.id} to ${place.name}.`]], added);
}
