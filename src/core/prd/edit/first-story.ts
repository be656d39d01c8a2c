import { blankStory } from "../blank-story";
import { exportJson, exportMarkdown } from "../export";
import { isList } from "../json/find-stories";
import { parseJsonTree } from "../json/tree";
import { jsonReaderOf } from "../read-with";
import { explainRefusal } from "../refusal";
import type { PrdFile } from "../types";
import { applyChanges, type EditedPrd } from "./apply";
import type { StoryChange } from "./changes";
import { leadOf } from "./json-syntax";
import { newlineOf, splice } from "./writer";

type NewStory = Extract<StoryChange, { type: "add" }>["story"];

/** The file with one bare story in it, if it is blank or its list of stories is empty. Else null. */
function seed(file: PrdFile, name: string, id: string, title: string): string | null {
  const stories = [blankStory({ id, title, priority: 1 })];
  const { text } = file;
  const isJson = jsonReaderOf(file) !== null;
  if (!text.trim()) return (isJson ? exportJson : exportMarkdown)({ name, description: "", branchName: null, stories });
  if (!isJson || /\.(jsonl|ndjson)$/i.test(file.path)) return null;
  const root = explainRefusal(file, () => parseJsonTree(text));
  const lists = root.type === "object" ? root.properties.filter(isList) : [{ keyOffset: root.offset, value: root }];
  const [list] = lists;
  if (!list || lists.some(({ value }) => value.type !== "array" || value.items.length > 0)) return null;
  const indent = leadOf(text, list.keyOffset).replace(/[\r\n]/g, "");
  const usualFields = stories.map(({ labels, checks, ...usual }) => usual);
  const json = JSON.stringify(usualFields, null, indent || 2).replaceAll("\n", newlineOf(text) + indent);
  return splice(text, [{ start: list.value.offset, end: list.value.end, text: json }]);
}

/** Adds a story to a file that may have none yet. `name` is for a PRD that is new altogether. */
export function addStory(file: PrdFile, name: string, story: NewStory): EditedPrd {
  const { id = "US-001", ...fields } = story;
  const text = seed(file, name, id, story.title);
  if (text === null) return applyChanges(file, [{ type: "add", story }]);
  return applyChanges({ ...file, text }, [{ type: "update", id, fields }]);
}
