"use client";

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createTRPCClient, httpLink, isTRPCClientError, splitLink } from "@trpc/client";
import type { inferRouterInputs, inferRouterOutputs } from "@trpc/server";
import { createTRPCContext } from "@trpc/tanstack-react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import type { AppRouter } from "@/server/router";

export type RouterInputs = inferRouterInputs<AppRouter>;
export type RouterOutputs = inferRouterOutputs<AppRouter>;

declare module "@tanstack/react-query" {
  interface Register {
    /** `inlineError`: the form shows the error itself, so no toast does. */
    mutationMeta: { inlineError?: boolean };
  }
}

const { TRPCProvider, useTRPC, useTRPCClient } = createTRPCContext<AppRouter>();

export { useTRPC, useTRPCClient };

/** Undefined when the server gave no answer. */
export function errorCode(error: unknown) {
  return isTRPCClientError<AppRouter>(error) ? error.data?.code : undefined;
}

export function describeError(error: { message: string }): string {
  const unanswered = isTRPCClientError(error) && !errorCode(error);
  return unanswered ? "The server did not answer. Check that it is running, then try again." : error.message;
}

function signInIfNeeded(error: unknown): void {
  if (errorCode(error) !== "UNAUTHORIZED") return;
  location.assign(`/login?${new URLSearchParams({ callbackUrl: location.pathname + location.search })}`);
}

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // The socket says when something has changed. A server on this machine answers without a network.
      queries: {
        refetchOnWindowFocus: false,
        networkMode: "always",
        retry: (failures, error) => failures < 2 && !errorCode(error),
      },
      mutations: { networkMode: "always" },
    },
    queryCache: new QueryCache({ onError: signInIfNeeded }),
    mutationCache: new MutationCache({
      onError(error, _variables, _result, mutation) {
        signInIfNeeded(error);
        if (!mutation.meta?.inlineError) toast.error(describeError(error));
      },
    }),
  });
}

function createClient() {
  const options = { url: "/api/trpc", methodOverride: "POST" } as const;
  const link = splitLink({
    // For a small call that has to arrive even though the tab is closing.
    condition: ({ context }) => context.keepalive === true,
    true: httpLink({ ...options, fetch: (url, init) => fetch(url, { ...init, keepalive: true }) }),
    false: httpLink(options),
  });
  return createTRPCClient<AppRouter>({ links: [link] });
}

export function ApiProvider({ children }: { children: ReactNode }) {
  const [queryClient] = useState(createQueryClient);
  const [trpcClient] = useState(createClient);
  return (
    <QueryClientProvider client={queryClient}>
      <TRPCProvider trpcClient={trpcClient} queryClient={queryClient}>
        {children}
      </TRPCProvider>
    </QueryClientProvider>
  );
}
