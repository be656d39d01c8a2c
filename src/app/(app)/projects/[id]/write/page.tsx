export { NewChatPage as default } from "@/components/writing/new-chat-page";

export const metadata = { title: "Write a PRD" };
