import { parseJsonTree, toValue } from "@/core/prd/json/tree";
import { explainRefusal } from "@/core/prd/refusal";
import { type SettingsLayer, settingsLayerSchema } from "@/core/settings";
import { badInput } from "../failures";
import { readTextFile } from "../read-file";

export function readSettingsFile(path: string): SettingsLayer {
  const text = readTextFile(path);
  const result = settingsLayerSchema.safeParse(explainRefusal({ path, text }, () => toValue(parseJsonTree(text))));
  if (result.success) return result.data;
  const placeOf = (keys: PropertyKey[]) => (keys.length > 0 ? `${path}, ${keys.join(".")}` : path);
  throw badInput(result.error.issues.map((issue) => `${placeOf(issue.path)}: ${issue.message}`).join("\n"));
}
