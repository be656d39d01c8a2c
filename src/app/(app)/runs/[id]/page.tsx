export { RunPage as default } from "@/components/run/run-page";
