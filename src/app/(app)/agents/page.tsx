export { AgentsPage as default } from "@/components/agents/agents-page";

export const metadata = { title: "Agents" };
