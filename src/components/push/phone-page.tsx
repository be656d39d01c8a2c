"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { encode } from "uqr";
import { CopyButton, CopyCommand } from "@/components/common/copy";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { Notice, Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { Card } from "@/components/ui/card";
import { useTRPC } from "@/lib/trpc";

function QrCode({ text }: { text: string }) {
  const { data, size } = encode(text, { border: 4, ecc: "M" });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return (
    // Black on white in every theme: some cameras cannot read the reverse.
    <svg
      role="img"
      aria-label={`QR code for ${text}`}
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className="size-44 shrink-0 rounded-lg border bg-white"
    >
      <path d={squares} fill="black" />
    </svg>
  );
}

function findAddressProblem({ hostname, protocol }: URL): string | null {
  if (/^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname))
    return "This address works only on the server’s own machine. A phone cannot open it, so push is unavailable there too.";
  return protocol === "https:"
    ? null
    : "This address is plain HTTP. A phone can open it, but push and installing are unavailable without HTTPS.";
}

function Recipe({ title, description, commands }: { title: string; description: string; commands: string[] }) {
  return (
    <div className="grid grid-cols-1 gap-2 p-4">
      <p>
        <span className="font-medium">{title}</span> <span className="text-muted-foreground">{description}</span>
      </p>
      {commands.map((command) => (
        <CopyCommand key={command} command={command} />
      ))}
    </div>
  );
}

function Address({ publicUrl }: { publicUrl: string }) {
  const url = new URL(publicUrl);
  const problem = findAddressProblem(url);
  const port = url.port || "4747";
  const serve = (host: string) => `RALPH_FLEET_PUBLIC_URL=https://${host} ralph-fleet serve --port ${port}`;
  return (
    <>
      <Card className="flex items-center gap-6 p-5 max-sm:flex-col">
        <QrCode text={publicUrl} />
        <div className="grid min-w-0 flex-1 grid-cols-1 gap-3">
          <p className="flex items-center gap-1">
            <span className="wrap-anywhere font-semibold text-base">{publicUrl}</span>
            <CopyButton text={publicUrl} label="Copy address" />
          </p>
          <ol className="grid list-inside list-decimal gap-1 text-muted-foreground">
            <li>Scan the code, and sign in.</li>
            <li>Choose Add to Home Screen, or Install.</li>
            <li>
              Open the app, and{" "}
              <Link href="/settings?tab=notifications" className="underline underline-offset-2">
                turn on notifications
              </Link>
              .
            </li>
          </ol>
          {problem && <Notice warning>{problem}</Notice>}
        </div>
      </Card>
      {problem && (
        <Section
          title="Give the server an HTTPS address"
          description="Put a proxy in front of it, then start it with that address. Every link is made from it."
        >
          <Card className="divide-y">
            <Recipe
              title="Tailscale"
              description="for your own devices only"
              commands={[`tailscale serve --bg ${port}`, serve("MACHINE.TAILNET.ts.net")]}
            />
            <Recipe
              title="Caddy"
              description="for a public name that points to this machine"
              commands={[
                `caddy reverse-proxy --from ralph.example.com --to 127.0.0.1:${port}`,
                serve("ralph.example.com"),
              ]}
            />
          </Card>
        </Section>
      )}
    </>
  );
}

export function PhonePage() {
  const status = useQuery(useTRPC().system.status.queryOptions());
  return (
    <>
      <PageHeader title="Open on phone" />
      <PageBody>
        <QueryBoundary query={status}>{({ publicUrl }) => <Address publicUrl={publicUrl} />}</QueryBoundary>
      </PageBody>
    </>
  );
}
