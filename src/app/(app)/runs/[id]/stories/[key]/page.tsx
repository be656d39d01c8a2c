import { StoryPage } from "@/components/story/story-page";
import { storyKeyOf } from "@/core/page-paths";

export default async function Page({ params }: { params: Promise<{ key: string }> }) {
  return <StoryPage storyKey={storyKeyOf((await params).key)} />;
}
