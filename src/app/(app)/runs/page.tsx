export { HistoryPage as default } from "@/components/history/history-page";

export const metadata = { title: "History" };
