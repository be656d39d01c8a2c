import { serve } from "@/server/main";

export function serveCommand(options: Parameters<typeof serve>[0]): Promise<void> {
  return serve(options);
}
