import { useCommands } from "@/components/commands/use-commands";
import type { StoryView } from "@/protocol/views";

export function useStoryKeys(stories: StoryView[], currentKey: string | null, go: (key: string) => void): void {
  function step(by: number) {
    const story = stories[stories.findIndex(({ key }) => key === currentKey) + by];
    if (story) go(story.key);
  }
  useCommands([
    { id: "story.next", group: "Run", label: "Next story", keys: "j", run: () => step(1) },
    { id: "story.previous", group: "Run", label: "Previous story", keys: "k", run: () => step(-1) },
  ]);
}
