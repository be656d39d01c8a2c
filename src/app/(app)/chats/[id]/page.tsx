import { RunProvider } from "@/components/run/run-context";
import { ChatPage } from "@/components/writing/chat-page";

export default async function Page({ params }: { params: Promise<{ id: string }> }) {
  return (
    <RunProvider idOrName={decodeURIComponent((await params).id)}>
      <ChatPage />
    </RunProvider>
  );
}
