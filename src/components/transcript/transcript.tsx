import { Braces, Download, ListTree } from "lucide-react";
import { useCommands } from "@/components/commands/use-commands";
import { Button } from "@/components/ui/button";
import { findAgent } from "@/core/agents";
import { jobPath } from "@/core/page-paths";
import { downloads } from "@/lib/downloads";
import { oneOf, useUrlState } from "@/lib/url-state";
import type { JobEvidence } from "@/server/evidence/job-evidence";
import { isLive } from "../story/job-look";
import { LogStatus } from "./log-status";
import { LogView } from "./log-view";
import { DETAIL_LEVELS } from "./rows";
import { SearchBox } from "./search-box";
import { SearchPattern } from "./styled-text";
import { SubagentPanel } from "./subagent-panel";
import { useLog } from "./use-log";
import { useSearch } from "./use-search";

const TOGGLE = {
  variant: "ghost",
  size: "sm",
  className: "aria-pressed:bg-accent aria-pressed:text-foreground",
} as const;

/** A job's whole log, with search, links to lines and the subagent tree. */
export function Transcript({ job }: { job: JobEvidence }) {
  const [url, setUrl] = useUrlState();
  const agent = job.iteration && findAgent(job.iteration.agent)?.parseLine ? job.iteration.agent : null;
  const raw = url.has("raw");
  const showsTree = agent !== null && url.has("subagents");
  const detail = oneOf(url.get("detail"), DETAIL_LEVELS) ?? "messages";
  const target = /^[1-9]\d{0,8}$/.test(url.get("line") ?? "") ? Number(url.get("line")) - 1 : null;
  const log = useLog(job.id, target);

  const pickLine = (line: number) => setUrl({ line: String(line + 1) });
  function showLine(line: number) {
    pickLine(line);
    log.view.goTo(line);
  }
  const search = useSearch(job.id, raw, showLine);

  const toggleTree = () => setUrl({ subagents: showsTree ? null : "1" });
  const nextDetail = DETAIL_LEVELS[(DETAIL_LEVELS.indexOf(detail) + 1) % DETAIL_LEVELS.length] ?? null;
  const group = "Transcript";
  useCommands([
    { id: "log.follow", group, label: "Follow the output", keys: "e", run: () => log.view.follow() },
    { id: "log.tree", group, label: "Show or hide the subagent tree", keys: "t", run: toggleTree },
    {
      id: "log.detail",
      group,
      label: "Change the level of detail",
      keys: "d",
      run: () => setUrl({ detail: nextDetail }),
    },
  ]);

  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="flex flex-wrap items-center gap-x-1 border-b px-4 py-2 md:px-6">
        <SearchBox search={search} />
        <div className="max-md:order-last max-md:mt-1.5 max-md:basis-full md:mr-3">
          <LogStatus log={log} isLive={isLive(job)} />
        </div>
        {agent !== null && (
          <>
            <Button {...TOGGLE} aria-pressed={showsTree} onClick={toggleTree}>
              <ListTree />
              <span className="max-md:sr-only">Subagents</span>
            </Button>
            <Button {...TOGGLE} aria-pressed={raw} onClick={() => setUrl({ raw: raw ? null : "1" })}>
              <Braces />
              <span className="max-md:sr-only">Raw</span>
            </Button>
          </>
        )}
        <Button variant="ghost" size="sm" asChild>
          <a href={downloads.log(job.id)} download>
            <Download />
            <span className="max-md:sr-only">Download</span>
          </a>
        </Button>
      </div>
      <div className="flex min-h-0 flex-1 max-md:flex-col-reverse">
        <SearchPattern value={search.pattern}>
          <LogView
            log={log}
            agent={raw ? null : agent}
            detail={detail}
            target={target}
            isLive={isLive(job)}
            matches={search.matches}
            hrefOf={(line) => jobPath(job.runId, job.id, line)}
            onPickLine={pickLine}
          />
        </SearchPattern>
        {showsTree && (
          <SubagentPanel
            jobId={job.id}
            log={log}
            detail={detail}
            isLive={isLive(job)}
            onDetail={(level) => setUrl({ detail: level })}
            onShowLine={showLine}
          />
        )}
      </div>
    </div>
  );
}
