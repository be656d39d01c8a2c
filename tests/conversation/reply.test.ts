import fc from "fast-check";
import { expect, test } from "vitest";
import { completePath, findMentions, mentionOf, typedMention } from "@/core/conversation/mentions";
import { QUESTION_EXAMPLE, readReply } from "@/core/conversation/reply";

const BLOCK = "<question>\nWhich database?\n<option>Postgres</option>\n<option>SQLite</option>\n</question>";
const ASKED = { text: "Which database?", options: ["Postgres", "SQLite"] };

test.each([
  ["on its own lines", `I looked.\n${BLOCK}`],
  ["with CRLF", `I looked.\n${BLOCK}\n`.replaceAll("\n", "\r\n")],
  ["in a code fence", `I looked.\n\`\`\`xml\n${BLOCK}\n\`\`\``],
  ["on one line", `I looked. ${BLOCK.replaceAll("\n", "")}`],
  ["with an empty and a repeated option", `I looked.\n${BLOCK.replace("</q", "<option> </option><option>SQLite</q")}`],
])("a question is read %s", (_, message) => {
  expect(readReply(message)).toEqual({ text: "I looked.", question: ASKED, draft: null });
});

test.each([
  ["the prompt's example", QUESTION_EXAMPLE],
  ["a block inside a sentence", "I added `<question>Why?</question>` to the quiz."],
  ["an empty block", "<question> </question>"],
  ["half a block", "<question>Why?"],
])("%s is no question", (_, message) => {
  expect(readReply(message)).toEqual({ text: message, question: null, draft: null });
});

test("a draft is taken whole, whatever tags it speaks of, and out of its fence", () => {
  const draft = `# Quiz\n\n${BLOCK}\n\n\`\`\`html\n<draft></draft>\n\`\`\`\n\nThe end.`;
  expect(readReply(`Here.\n<draft>\n${draft}\n</draft>`)).toEqual({ text: "Here.", question: null, draft });
  expect(readReply(`<draft>\n\`\`\`json\n[1]\n\`\`\`\n</draft>\n${BLOCK}`)).toEqual({
    text: "",
    question: ASKED,
    draft: "[1]",
  });
});

test("whatever is put into the blocks comes out of them, in either order", () => {
  const words = fc.stringMatching(/^[a-zé語][a-zé語 .,&>*]{0,30}[a-z?]$/).map((text) => text.replace(/ +/g, " "));
  const options = fc.uniqueArray(words, { maxLength: 6 });
  const property = fc.property(words, words, options, words, fc.boolean(), (text, asked, answers, draft, flipped) => {
    const question = `<question>${asked}${answers.map((answer) => `<option>${answer}</option>`).join("\n")}</question>`;
    const blocks = [question, `<draft>\n${draft}\n</draft>`];
    const message = [text, ...(flipped ? blocks.reverse() : blocks)].join("\n");
    expect(readReply(message)).toEqual({ text, question: { text: asked, options: answers }, draft });
  });
  fc.assert(property, { seed: 9 });
});

const PATHS = ["src/pay.ts", "docs/how to pay.md", "payments/index.ts", "src/repay.ts", "app/(shop)/[id].tsx"];

test("a mention is a file of the repository, and no other word after an @", () => {
  const text = `See @src/pay.ts, (@./src/repay.ts) and ${mentionOf(PATHS[1])}. Not @types/node or me@payments/index.ts`;
  expect(findMentions(text, new Set(PATHS))).toEqual(["src/pay.ts", "src/repay.ts", "docs/how to pay.md"]);
  for (const path of PATHS) expect(findMentions(`${mentionOf(path)}?`, new Set(PATHS))).toEqual([path]);
});

test("completion starts at an @, and ranks the start of a path, then of a name, then the rest", () => {
  expect(["look at @sr", "@", "me@sr", "@src done"].map(typedMention)).toEqual(["sr", "", null, null]);
  expect(completePath("PAY", PATHS, 3)).toEqual(["payments/index.ts", "src/pay.ts", "src/repay.ts"]);
});
