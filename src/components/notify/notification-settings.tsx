import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ItemRow } from "@/components/common/item-row";
import { EditButton } from "@/components/common/row-actions";
import { Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { Notifications } from "@/components/push/notifications";
import { Card } from "@/components/ui/card";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { Channels } from "./channels";
import { OwnDeliveries } from "./delivery-log";
import { MailDialog, PrivateHostsDialog } from "./server-dialogs";

function ForEveryone() {
  const query = useQuery(useTRPC().notify.server.queryOptions());
  const [editing, setEditing] = useState<"mail" | "hosts" | null>(null);
  const close = () => setEditing(null);
  return (
    <Section title="For everyone" description="Only admins see and change these.">
      <Card className="divide-y">
        <QueryBoundary query={query}>
          {(settings) => (
            <>
              <ItemRow
                title="Mail server"
                detail={
                  settings.mail ? `${settings.mail.host}, as ${settings.mail.from}` : "None, so no e-mail is sent."
                }
              >
                <EditButton what="the mail server" onClick={() => setEditing("mail")} />
              </ItemRow>
              <ItemRow title="Private addresses" detail={settings.privateHosts.join(", ") || "All are refused."}>
                <EditButton what="private addresses" onClick={() => setEditing("hosts")} />
              </ItemRow>
              {editing === "mail" && <MailDialog {...settings} onClose={close} />}
              {editing === "hosts" && <PrivateHostsDialog {...settings} onClose={close} />}
            </>
          )}
        </QueryBoundary>
      </Card>
    </Section>
  );
}

export function NotificationSettings() {
  return (
    <div className="flex flex-col gap-8">
      <Notifications />
      <Channels />
      {useMay("server:configure") && <ForEveryone />}
      <OwnDeliveries />
    </div>
  );
}
