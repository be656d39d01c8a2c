"use client";

import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { Button } from "@/components/ui/button";
import { cn } from "@/lib/utils";

export function CopyButton({ text, label = "Copy", className }: { text: string; label?: string; className?: string }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast.error("The browser allows copying only over HTTPS. Select the text instead.");
    }
  }
  return (
    <Button
      variant="ghost"
      size="icon-sm"
      aria-label={copied ? "Copied" : label}
      title={label}
      className={className}
      onClick={copy}
    >
      {copied ? <Check /> : <Copy />}
    </Button>
  );
}

export function CopyCommand({ command, className }: { command: string; className?: string }) {
  return (
    <div className={cn("flex min-w-0 items-center gap-2 rounded-md border bg-sidebar py-0.5 pr-0.5 pl-2.5", className)}>
      <code className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap py-1 text-left text-xs">{command}</code>
      <CopyButton text={command} label="Copy command" />
    </div>
  );
}
