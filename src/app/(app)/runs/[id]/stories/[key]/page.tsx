import { storyKeyOf } from "@/components/run/paths";
import { StoryPage } from "@/components/story/story-page";

export default async function Page({ params }: { params: Promise<{ key: string }> }) {
  return <StoryPage storyKey={storyKeyOf((await params).key)} />;
}
