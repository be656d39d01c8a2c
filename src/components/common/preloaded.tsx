"use client";

import { type DehydratedState, HydrationBoundary } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { RenderedAt } from "./time";

/** Hands on the answers that the server has rendered a page with, and the time at which it did. */
export function Preloaded({ queries, at, children }: { queries?: DehydratedState; at: number; children: ReactNode }) {
  return (
    <HydrationBoundary state={queries}>
      <RenderedAt value={at}>{children}</RenderedAt>
    </HydrationBoundary>
  );
}
