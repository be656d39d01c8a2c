export { ProjectsPage as default } from "@/components/project/projects-page";

export const metadata = { title: "Projects" };
