import { badInput } from "../../failures";
import { canAsk } from "../../output/ask";
import type { StoryFlags } from "../../program/prd-commands";
import { askForFields, fieldsOf } from "../../story/fields";
import { checked, findStory, openPlace } from "../../story/place";
import { report } from "../../story/report";

export default async function edit(typedId: string, flags: StoryFlags) {
  const place = await openPlace(flags);
  const story = findStory(place.read(), typedId);
  const { id } = story;
  const given = fieldsOf(flags);
  const isNamed = Object.keys(given).length > 0;
  if (!isNamed && !canAsk()) throw badInput("Say what to change, as with -t, -p or -a.");
  const fields = isNamed ? given : await askForFields({}, story);
  const stories = await place.change(checked([{ type: "update", id, fields }]));
  return report(flags, [[`Edited ${id} in ${place.name}.`]], [findStory(stories, id)]);
}
