import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";
import { FIELD } from "./styles";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input className={cn(FIELD, "h-8 max-md:h-9", className)} {...props} />;
}
