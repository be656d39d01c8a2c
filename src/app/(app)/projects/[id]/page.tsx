export { ProjectPage as default } from "@/components/project/project-page";

export const metadata = { title: "Project" };
