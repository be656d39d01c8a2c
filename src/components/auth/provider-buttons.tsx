import { useState } from "react";
import { FormError } from "@/components/common/field";
import { Button } from "@/components/ui/button";
import type { Entrance } from "@/server/http/open-routes";
import { goToProvider } from "./sign-in";

export function ProviderButtons({ providers = [], next }: { providers?: Entrance["providers"]; next: string }) {
  const [error, setError] = useState<Error | null>(null);
  if (providers.length === 0) return null;
  return (
    <div className="grid grid-cols-1 gap-2">
      {providers.map(({ id, label }) => (
        <Button key={id} variant="outline" size="lg" onClick={() => goToProvider(id, next).catch(setError)}>
          <span className="truncate">Continue with {label}</span>
        </Button>
      ))}
      <FormError error={error} />
    </div>
  );
}
