import { useState } from "react";
import { Section } from "@/components/common/section";
import { Card } from "@/components/ui/card";
import type { StoryView } from "@/protocol/views";
import { Chat } from "./chat";

/** What a story's agent and people have said to each other, if anything. */
export function StoryConversation({ story }: { story: StoryView }) {
  const { hold, status, step, messageCount } = story;
  const [chatStep, setChatStep] = useState<string | null>(null);
  if (hold?.kind === "question" && hold.isChat && step !== chatStep) setChatStep(step);
  if (messageCount === 0) return null;
  return (
    <Section title="Conversation">
      <Card className="mb-3 max-w-3xl p-4">
        <Chat story={story} staysOpen={step === chatStep && (status === "pending" || status === "running")} />
      </Card>
    </Section>
  );
}
