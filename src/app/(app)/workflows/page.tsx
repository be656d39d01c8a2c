export { WorkflowsPage as default } from "@/components/workflow/workflows-page";

export const metadata = { title: "Workflows" };
