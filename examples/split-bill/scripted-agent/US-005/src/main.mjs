import { formatAmount } from "./format.mjs";
import { parseAmount } from "./parse.mjs";
import { split } from "./split.mjs";
import { withTip } from "./tip.mjs";

const [bill, people, tip = "0"] = process.argv.slice(2);
const total = withTip(parseAmount(bill), Number(tip));

for (const [index, share] of split(total, Number(people)).entries()) {
  console.log(`Person ${index + 1}: ${formatAmount(share)}`);
}
