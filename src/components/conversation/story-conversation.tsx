import { useState } from "react";
import { Section } from "@/components/common/section";
import { Card } from "@/components/ui/card";
import type { StoryView } from "@/protocol/views";
import { Chat } from "./chat";

/** What a story's agent and people have said to each other, if anything. */
export function StoryConversation({ story }: { story: StoryView }) {
  const { hold, status, messageCount } = story;
  const [wasChat, setWasChat] = useState(false);
  if (hold?.kind === "question" && hold.isChat !== wasChat) setWasChat(hold.isChat);
  if (messageCount === 0) return null;
  return (
    <Section title="Conversation">
      <Card className="mb-3 max-w-3xl p-4">
        <Chat story={story} staysOpen={wasChat && (status === "pending" || status === "running")} />
      </Card>
    </Section>
  );
}
