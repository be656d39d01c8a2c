import { FolderGit2 } from "lucide-react";
import { EmptyState } from "@/components/common/states";
import { SampleButton } from "@/components/home/sample-button";
import { AddProjectDialog } from "./add-project";

export function NoProjects() {
  return (
    <EmptyState
      icon={FolderGit2}
      title="No projects yet"
      description="Add a git repository, or watch a scripted agent work on a sample."
      action={
        <>
          <AddProjectDialog />
          <SampleButton variant="outline" />
        </>
      }
    />
  );
}
