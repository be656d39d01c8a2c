// Stands in for a model: for each story it copies the prepared files beside this one into the repository.
import { appendFileSync, copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const { RALPH_STORY_ID: story, RALPH_STORY_TITLE: title, RALPH_PROGRESS_PATH: progressPath } = process.env;

/** Slowly enough to watch. */
async function say(message) {
  console.log(message);
  await sleep(600);
}

const prompt = await text(process.stdin);
const isRepair = story === "US-003" && prompt.includes("the shares add up to the bill");
const answer = join("scripted-agent", isRepair ? `${story}-repair` : story);

await say("This is the sample's scripted agent. No model is called.");
if (!existsSync(answer)) {
  console.error(`The script has no answer for ${story}. Choose a real agent for stories of your own.`);
  process.exit(1);
}

await say(`Working on ${story}: ${title}`);
if (isRepair) await say("The check failed: three shares of $100.00 add up to $99.99. Rounding down lost a cent.");
for (const file of readdirSync(answer, { recursive: true }).filter((path) => path.endsWith(".mjs"))) {
  await say(`\nWriting ${file}`);
  copyFileSync(join(answer, file), file);
  await say(readFileSync(file, "utf8").trimEnd().replace(/^/gm, "    "));
}
if (isRepair) appendFileSync(progressPath, "\nDividing money leaves a remainder: hand it out cent by cent.\n");

console.log(`\n${story} is written. The checks decide whether it lands.\n<promise>COMPLETE</promise>`);
