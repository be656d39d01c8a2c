import { FolderGit2 } from "lucide-react";
import { EmptyState } from "@/components/common/states";
import { SampleButton } from "@/components/home/sample-button";
import { useMay } from "@/lib/use-may";
import { AddProjectDialog } from "./add-project";

export function NoProjects() {
  const advice = useMay("project:add-path")
    ? "Add a git repository, or watch a scripted agent work on a sample."
    : "You see a project here as soon as its maintainer or an admin puts you in it.";
  return (
    <EmptyState
      icon={FolderGit2}
      title="No projects yet"
      description={advice}
      action={
        <>
          <AddProjectDialog />
          <SampleButton variant="outline" />
        </>
      }
    />
  );
}
