"use client";

import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";
import { DialogContent } from "./dialog";

export {
  Dialog as Sheet,
  DialogDescription as SheetDescription,
  DialogHeader as SheetHeader,
  DialogTitle as SheetTitle,
} from "./dialog";

export function SheetContent({ className, ...props }: ComponentProps<typeof DialogContent>) {
  return (
    <DialogContent
      className={cn(
        "top-0 right-0 left-auto h-dvh max-h-none w-full max-w-sm translate-x-0 animate-none content-start rounded-none border-y-0 border-r-0",
        className,
      )}
      {...props}
    />
  );
}
