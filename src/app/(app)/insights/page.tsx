export { InsightsPage as default } from "@/components/insights/insights-page";

export const metadata = { title: "Insights" };
