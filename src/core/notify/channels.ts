export const CHANNEL_KINDS = ["slack", "discord", "ntfy", "email", "webhook"] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];

export const CHANNEL_LABELS: Record<ChannelKind, string> = {
  slack: "Slack",
  discord: "Discord",
  ntfy: "ntfy",
  email: "E-mail",
  webhook: "Webhook",
};

export const MAIL_SECURITIES = ["starttls", "tls", "none"] as const;
