import {
  Ban,
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleMinus,
  CirclePause,
  CircleStop,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import { Badge } from "@/components/ui/badge";
import type { Proof, RunStatus, StoryStatus } from "@/core/statuses";
import { cn } from "@/lib/utils";

export type Tone = "success" | "running" | "attention" | "danger" | "muted";

export const TONE_TEXT: Record<Tone, string> = {
  success: "text-status-success",
  running: "text-status-running",
  attention: "text-status-attention",
  danger: "text-status-danger",
  muted: "text-status-muted",
};

/** For shapes, never for text. */
export const TONE_SHAPE: Record<Tone, string> = {
  success: "text-vivid-success",
  running: "text-vivid-running",
  attention: "text-vivid-attention",
  danger: "text-vivid-danger",
  muted: "text-status-muted",
};

interface Look {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

export const RUN_LOOKS: Record<RunStatus, Look> = {
  queued: { label: "Queued", tone: "muted", icon: CircleDashed },
  running: { label: "Running", tone: "running", icon: LoaderCircle },
  paused: { label: "Paused", tone: "muted", icon: CirclePause },
  waiting: { label: "Waiting", tone: "attention", icon: Clock },
  needs_attention: { label: "Needs attention", tone: "attention", icon: CircleAlert },
  completed: { label: "Completed", tone: "success", icon: CircleCheck },
  failed: { label: "Failed", tone: "danger", icon: CircleX },
  stopped: { label: "Stopped", tone: "muted", icon: CircleStop },
};

export const STORY_LOOKS: Record<StoryStatus, Look> = {
  pending: { label: "Pending", tone: "muted", icon: Circle },
  running: RUN_LOOKS.running,
  checking: { label: "Checking", tone: "running", icon: CircleDot },
  needs_attention: RUN_LOOKS.needs_attention,
  done: { label: "Done", tone: "success", icon: CircleCheck },
  failed: RUN_LOOKS.failed,
  blocked: { label: "Blocked", tone: "muted", icon: Ban },
  skipped: { label: "Skipped", tone: "muted", icon: CircleMinus },
};

const UNVERIFIED: Look = { label: "Done, unverified", tone: "attention", icon: CircleCheck };

export function storyLook(status: StoryStatus, proof?: Proof | null): Look {
  return status === "done" && proof === "unverified" ? UNVERIFIED : STORY_LOOKS[status];
}

const spin = (icon: LucideIcon) => icon === LoaderCircle && "animate-spin [animation-duration:2s]";

function StatusIcon({ look: { icon: Icon, label, tone }, className }: { look: Look; className?: string }) {
  return (
    <Icon role="img" aria-label={label} className={cn("size-4 shrink-0", TONE_SHAPE[tone], spin(Icon), className)} />
  );
}

function StatusBadge({ look: { icon: Icon, label, tone }, className }: { look: Look; className?: string }) {
  return (
    <Badge variant={tone} className={className}>
      <Icon className={cn(spin(Icon))} />
      {label}
    </Badge>
  );
}

interface RunProps {
  status: RunStatus;
  className?: string;
}

export function RunStatusIcon({ status, className }: RunProps) {
  return <StatusIcon look={RUN_LOOKS[status]} className={className} />;
}

export function RunStatusBadge({ status, className }: RunProps) {
  return <StatusBadge look={RUN_LOOKS[status]} className={className} />;
}

interface StoryProps {
  status: StoryStatus;
  proof?: Proof | null;
  className?: string;
}

export function StoryStatusIcon({ status, proof, className }: StoryProps) {
  return <StatusIcon look={storyLook(status, proof)} className={className} />;
}

export function StoryStatusBadge({ status, proof, className }: StoryProps) {
  return <StatusBadge look={storyLook(status, proof)} className={className} />;
}

/** For a run: how many of its done stories no check vouches for. */
export function UnverifiedBadge({ count }: { count: number }) {
  return count > 0 ? <Badge variant="attention">{count} unverified</Badge> : null;
}
