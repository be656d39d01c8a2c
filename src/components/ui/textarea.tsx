import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";
import { FIELD } from "./styles";

export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return <textarea className={cn(FIELD, "block min-h-20 py-1.5", className)} {...props} />;
}
