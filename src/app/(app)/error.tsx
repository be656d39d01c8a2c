"use client";

import { ErrorState } from "@/components/common/states";

/** A reload also cures the commonest cause: a tab that was opened before the server was updated. */
export default function PageError({ error }: { error: Error }) {
  return <ErrorState error={error} onRetry={() => location.reload()} />;
}
