import { ScrollRegion } from "@/components/common/scroll-region";
import { Notice } from "@/components/common/section";
import { StoryStatusIcon } from "@/components/common/status";
import { Table, TableBody, TableCell, TableHead, TableHeader, TableRow } from "@/components/ui/table";
import { pluralise } from "@/core/format";
import type { StoryDifference } from "@/core/prd/compare";
import { listSome } from "@/core/text";
import type { RouterOutputs } from "@/lib/trpc";
import { StoryFacts, StoryTitle } from "./story-summary";

type Reading = NonNullable<RouterOutputs["prd"]["preview"]["reading"]>;

export function describeDifferences(differences: StoryDifference[]): string {
  const verbs = { added: "Adds", changed: "Changes", removed: "Deletes" };
  const sentences = Object.entries(verbs).flatMap(([kind, verb]) => {
    const ids = differences.filter((each) => each.kind === kind).map(({ id }) => id);
    return ids.length > 0 ? `${verb} ${listSome(ids)}.` : [];
  });
  return sentences.join(" ") || "No story changes.";
}

export function ImportPreview({ reading }: { reading: Reading }) {
  const { name, form, branchName, storyCount, doneCount, fields, stories, updates } = reading;
  return (
    <div className="grid grid-cols-1 gap-3">
      <p className="wrap-anywhere">
        <span className="font-medium">{name}</span>
        <span className="text-muted-foreground">
          : {pluralise(storyCount, "story")}, {doneCount} done, read as {form}
          {branchName && `, for the branch ${branchName}`}.
        </span>
      </p>
      {updates && (
        <Notice warning={updates.differences.some(({ kind }) => kind !== "added")}>
          This follows version {updates.version}, by {updates.authorName}. {describeDifferences(updates.differences)}
        </Notice>
      )}
      <Table aria-label="How each field was understood" className="text-xs">
        <TableHeader>
          <TableRow>
            <TableHead>In the file</TableHead>
            <TableHead>Read as</TableHead>
            <TableHead className="text-right">Stories</TableHead>
            <TableHead className="max-md:hidden">For example</TableHead>
          </TableRow>
        </TableHeader>
        <TableBody>
          {fields.map(({ found, readAs, storyCount, example }) => (
            <TableRow key={`${readAs} ${found}`}>
              <TableCell className="wrap-anywhere whitespace-normal font-mono">{found}</TableCell>
              <TableCell className={readAs ? "" : "text-status-attention"}>{readAs ?? "Not used"}</TableCell>
              <TableCell className="text-right tabular-nums">{storyCount}</TableCell>
              <TableCell className="max-w-64 truncate text-muted-foreground max-md:hidden">{example}</TableCell>
            </TableRow>
          ))}
        </TableBody>
      </Table>
      <ScrollRegion aria-label="Stories as read" className="max-h-56 divide-y rounded-md border">
        {stories.map((story) => (
          <div key={story.id} className="flex gap-2.5 px-3 py-2">
            <StoryStatusIcon status={story.passes ? "done" : "pending"} className="mt-0.5" />
            <div className="grid min-w-0 gap-1">
              <StoryTitle story={story} />
              <StoryFacts story={story} />
            </div>
          </div>
        ))}
        {storyCount > stories.length && (
          <p className="px-3 py-2 text-muted-foreground">and {storyCount - stories.length} more</p>
        )}
      </ScrollRegion>
    </div>
  );
}
