import type { StoryPlaceFlags } from "../../program/prd-commands";
import { findStory, openPlace } from "../../story/place";
import { report } from "../../story/report";

const SAID = {
  done: (ids: string) => `Marked ${ids} done in`,
  reset: (ids: string) => `Reset ${ids} in`,
  delete: (ids: string) => `Deleted ${ids} from`,
};

export default async function mark(type: keyof typeof SAID, typedIds: string[], flags: StoryPlaceFlags) {
  const place = await openPlace(flags);
  const before = place.read();
  const ids = [...new Set(typedIds.map((id) => findStory(before, id).id))];
  const stories = await place.change(ids.map((id) => ({ type, id })));
  return report(
    flags,
    [[`${SAID[type](ids.join(", "))} ${place.name}.`]],
    stories.filter(({ id }) => ids.includes(id)),
  );
}
