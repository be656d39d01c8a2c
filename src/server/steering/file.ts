import type { RunState } from "@/core/engine/state";
import type { Hub } from "../hub/hub";

export async function readSteeringFile(hub: Hub, { head, settings }: RunState): Promise<string | null> {
  return hub.readText(await hub.treeOf(head), settings.steeringPath);
}
