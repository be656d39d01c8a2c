import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { RelativeTime } from "@/components/common/time";
import { isRecord } from "@/core/collections";
import { projectPath, subjectPath } from "@/core/page-paths";
import { cn } from "@/lib/utils";
import type { AuditEntryView } from "@/protocol/audit";

const fieldsOf = (side: unknown) => (isRecord(side) ? side : side === undefined ? {} : { value: side });

function Value({ value }: { value: unknown }) {
  if (value === undefined) return <span className="text-muted-foreground">not set</span>;
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 1);
  return <span className="wrap-anywhere whitespace-pre-wrap font-mono">{text}</span>;
}

function Changes({ before, after }: Record<"before" | "after", Record<string, unknown>>) {
  const names = Object.keys({ ...before, ...after });
  if (names.length === 0) return null;
  return (
    <table className="w-full table-fixed text-left [&_tr>*]:py-1 [&_tr>*]:pr-3 [&_tr>*]:align-top">
      <thead className="text-muted-foreground">
        <tr>
          <th className="w-24 font-normal md:w-40">Field</th>
          <th className="font-normal">Before</th>
          <th className="font-normal">After</th>
        </tr>
      </thead>
      <tbody>
        {names.map((name) => (
          <tr key={name} className="border-t">
            <th scope="row" className="wrap-anywhere font-medium">
              {name}
            </th>
            <td>
              <Value value={before[name]} />
            </td>
            <td>
              <Value value={after[name]} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Details({ entry }: { entry: AuditEntryView }) {
  const { before, after, ...rest } = entry.data ?? {};
  const { runId, storyKey, projectId, projectName } = entry;
  const link = (href: string, text: string) =>
    projectName === null ? (
      `${text} (deleted)`
    ) : (
      <Link prefetch={false} href={href} className="underline underline-offset-2">
        {text}
      </Link>
    );
  const facts: [string, ReactNode][] = [
    ["When", new Date(entry.at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" })],
    ["Action", entry.action],
    ["Token", entry.tokenName],
    ["From", entry.address],
    ["Project", projectId && link(projectPath(projectId), projectName ?? projectId)],
    ["Run", runId && link(subjectPath(runId, storyKey), [runId, storyKey].filter(Boolean).join(", "))],
    ...Object.entries(rest).map(([name, value]): [string, ReactNode] => [name, <Value key={name} value={value} />]),
  ];
  return (
    <div className="grid grid-cols-1 gap-3 px-4 pt-1.5 pb-3 text-xs md:pl-10">
      <dl className="grid grid-cols-[6rem_minmax(0,1fr)] gap-y-1 md:grid-cols-[10rem_minmax(0,1fr)]">
        {facts.map(
          ([name, value]) =>
            value && (
              <div key={name} className="contents">
                <dt className="wrap-anywhere pr-3 text-muted-foreground">{name}</dt>
                <dd className="wrap-anywhere">{value}</dd>
              </div>
            ),
        )}
      </dl>
      <Changes before={fieldsOf(before)} after={fieldsOf(after)} />
    </div>
  );
}

export function AuditEntry({ entry, showProject }: { entry: AuditEntryView; showProject: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const byline = [entry.actorName, showProject && entry.projectName, entry.address].filter(Boolean).join(" · ");
  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex w-full items-start gap-2.5 px-4 py-2 text-left hover:bg-sidebar"
      >
        <ChevronRight className={cn("mt-1 size-3.5 shrink-0 text-muted-foreground", isOpen && "rotate-90")} />
        <span className="min-w-0 flex-1">
          <span className={cn("wrap-anywhere", isOpen ? "block" : "line-clamp-2")}>{entry.summary}</span>
          <span className="block truncate text-muted-foreground text-xs">{byline}</span>
        </span>
        <span className="mt-0.5 font-mono text-muted-foreground text-xs max-md:hidden">{entry.action}</span>
        <RelativeTime
          at={Date.parse(entry.at)}
          className="mt-0.5 shrink-0 text-right text-muted-foreground text-xs md:w-24"
        />
      </button>
      {isOpen && <Details entry={entry} />}
    </li>
  );
}
