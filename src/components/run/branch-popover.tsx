import { Download, GitBranch } from "lucide-react";
import Link from "next/link";
import { CopyCommand } from "@/components/common/copy";
import { Button } from "@/components/ui/button";
import { Popover, PopoverContent, PopoverTrigger } from "@/components/ui/popover";
import { shellWord } from "@/core/shell";
import { downloads } from "@/lib/downloads";
import type { RunSummary } from "@/protocol/views";

export function BranchPopover({ run }: { run: RunSummary }) {
  return (
    <Popover>
      <PopoverTrigger asChild>
        <Button size="sm" variant={run.status === "completed" ? "default" : "outline"}>
          <GitBranch />
          Get the branch
        </Button>
      </PopoverTrigger>
      <PopoverContent align="end" aria-label="Get the branch" className="grid w-[30rem] grid-cols-1 gap-4 p-4">
        <WaysToGet run={run} />
      </PopoverContent>
    </Popover>
  );
}

function WaysToGet({ run }: { run: RunSummary }) {
  const refspec = shellWord(`${run.branch}:${run.branch}`);
  const way = "grid grid-cols-1 gap-1.5";
  const remark = "text-muted-foreground text-xs";
  return (
    <>
      <div className={way}>
        <p className="font-medium">With the command line</p>
        <CopyCommand command={`ralph-fleet fetch ${run.id}`} />
        <p className={remark}>
          Run it inside the repository.
          {run.status !== "completed" && " It brings what has landed so far."}
        </p>
      </div>
      <div className={way}>
        <p className="font-medium">With git</p>
        <CopyCommand command={`git fetch ${location.origin}/git/${run.projectId}.git ${refspec}`} />
        <p className={remark}>
          Any user name will do. The password is a{" "}
          <Link href="/account" className="underline underline-offset-2">
            personal token
          </Link>
          .
        </p>
      </div>
      <div className={way}>
        <p className="font-medium">As a file</p>
        {run.head === run.baseCommit ? (
          <p className={remark}>A bundle is offered here once a story has landed.</p>
        ) : (
          <>
            <Button variant="outline" size="sm" className="w-fit" asChild>
              <a href={downloads.bundle(run.id)} download>
                <Download />
                Download a git bundle
              </a>
            </Button>
            <CopyCommand command={`git fetch ~/Downloads/${run.id}.bundle ${refspec}`} />
          </>
        )}
      </div>
    </>
  );
}
