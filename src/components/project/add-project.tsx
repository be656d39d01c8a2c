import { useMutation } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { FormError, TextField } from "@/components/common/field";
import { IfMay } from "@/components/common/if-may";
import { Button } from "@/components/ui/button";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogHeader,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";
import { projectPath } from "@/core/page-paths";
import { submitWith } from "@/lib/form";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { OptionalCredential, readCredential } from "./credential";

export function AddProjectForm({ onAdded }: { onAdded?: (projectId: string) => void }) {
  const [source, setSource] = useState("");
  const label = useMay("project:add-path") ? "Git URL or path on the server" : "Git URL";
  const add = useMutation(
    useTRPC().project.add.mutationOptions({ meta: { inlineError: true }, onSuccess: ({ id }) => onAdded?.(id) }),
  );
  return (
    <form
      className="grid grid-cols-1 gap-3"
      onSubmit={submitWith((field) =>
        add.mutate({
          source: field("source").trim(),
          name: field("name").trim() || undefined,
          credential: readCredential(field),
        }),
      )}
    >
      <div className="grid gap-3 md:grid-cols-[2fr_1fr]">
        <TextField
          label={label}
          name="source"
          required
          placeholder="https://github.com/acme/shop.git"
          autoCapitalize="off"
          spellCheck={false}
          onChange={({ target }) => setSource(target.value.trim())}
        />
        <TextField label="Name" name="name" placeholder="Optional" maxLength={100} />
      </div>
      <OptionalCredential source={source} />
      <FormError error={add.error} />
      <Button type="submit" variant="outline" className="w-fit" disabled={add.isPending}>
        {add.isPending ? "Fetching the repository…" : "Add project"}
      </Button>
    </form>
  );
}

export function AddProjectDialog() {
  const router = useRouter();
  return (
    <IfMay permission="project:create">
      <Dialog>
        <DialogTrigger asChild>
          <Button>
            <Plus />
            Add project
          </Button>
        </DialogTrigger>
        <DialogContent>
          <DialogHeader>
            <DialogTitle>Add a project</DialogTitle>
            <DialogDescription>The server keeps its own copy. Your checkout is never touched.</DialogDescription>
          </DialogHeader>
          <AddProjectForm onAdded={(id) => router.push(projectPath(id, "prds"))} />
        </DialogContent>
      </Dialog>
    </IfMay>
  );
}
