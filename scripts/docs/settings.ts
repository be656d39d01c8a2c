import { FIELDS } from "@/components/settings/fields";
import { GROUPS } from "@/components/settings/groups";
import { checkSchema } from "@/core/checks";
import { SETTING_NAMES, showValue, spelledName } from "@/core/config/spelling";
import { isMemberSetting } from "@/core/member-settings";
import { serviceSchema } from "@/core/project/services";
import { DEFAULT_SETTINGS, type SettingName, settingsLayerSchema } from "@/core/settings";
import { code, page, prose, sentences, table } from "./markdown";
import { choicesOf, fieldsOf, fieldTable, jsonSchemaOf, listChoices } from "./schema";

function defaultOf(name: SettingName): string {
  if (name === "checks" || name === "setup") return "Proposed from the repository";
  const value = DEFAULT_SETTINGS[name];
  return value === null ? (FIELDS[name].unset ?? "None") : code(showValue(name, value));
}

function settingRow(name: SettingName): string[] {
  const { label, help } = FIELDS[name];
  const choices = listChoices(choicesOf(jsonSchemaOf(settingsLayerSchema.shape[name])));
  return [
    code(spelledName(name)),
    defaultOf(name),
    `**${label}.** ${sentences(prose(help), choices)}`,
    isMemberSetting(name) ? "yes" : "",
  ];
}

export function settingsPage(): string {
  const grouped: SettingName[] = Object.values(GROUPS).flat();
  const groups = { ...GROUPS, Others: SETTING_NAMES.filter((name) => !grouped.includes(name)) };
  return page("Settings", "src/core/settings.ts and src/components/settings", [
    "[Configuration](../configuration.md) says where settings are kept and how to write a value. The labels and descriptions are those of the dashboard's forms. The last column marks what [a member may choose or tighten](../teams.md#what-a-members-run-may-set) for a run.",
    ...Object.entries(groups).flatMap(([title, names]) => [
      `## ${title}`,
      table(["Setting", "Default", "Meaning", "Member"], names.map(settingRow)),
    ]),
    "## A check",
    "An entry of `checks` is a command, or has these fields. Bold ones are required.",
    fieldTable("Field", fieldsOf(jsonSchemaOf(checkSchema))),
    "## A service",
    fieldTable("Field", fieldsOf(jsonSchemaOf(serviceSchema))),
  ]);
}
