import { DONE } from "./runs";

const CART = `/** Prices are in cents. */
export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}

export function isEmpty(items) {
  return items.length === 0;
}
`;

const CART_TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.js";

test("adds up the prices", () => {
  assert.equal(total([{ price: 250 }, { price: 100 }]), 350);
});
`;

const DISCOUNTS = `const CODES = new Map([["WELCOME10", 0.1]]);

/** Rounds in the buyer's favour. */
export function applyDiscount(cents, code) {
  const share = CODES.get(code.toUpperCase());
  if (share === undefined) throw new Error(\`Unknown code "\${code}"\`);
  return Math.floor(cents * (1 - share));
}
`;

const findCallers = {
  tool: "Agent",
  input: { description: "Find the callers of total()", prompt: "List every caller of total()." },
  output: "Only the cart's test calls it.",
  steps: [
    { tool: "Grep", input: { pattern: "total\\(" }, output: "test/cart.test.js:6" },
    {
      tool: "Agent",
      input: { description: "Check the templates" },
      steps: [{ tool: "Glob", input: { pattern: "**/*.html" } }, { say: "There are no templates." }],
    },
    { say: "Only `test/cart.test.js` calls it, and passes no quantity." },
  ],
};

const quantities = [
  [
    {
      say: "## Plan\n\nI'll make `total()` respect **quantities**:\n\n1. Read the cart\n2. Find its callers\n3. Change it",
    },
    { tool: "Read", input: { file_path: "src/cart.js" }, output: CART },
    findCallers,
    { edit: "src/cart.js", before: "sum + item.price, 0", after: "sum + item.price * item.quantity, 0" },
    { tool: "Bash", input: { command: "npm run lint" }, output: 'npm error Missing script: "lint"', isError: true },
    { say: `The total now multiplies by the quantity. ${DONE}` },
  ],
  [
    { say: "The check shows that an item may lack a quantity:\n\n```js\ntotal([{ price: 250 }]); // NaN\n```" },
    { edit: "src/cart.js", before: "item.quantity", after: "(item.quantity ?? 1)" },
    { tool: "Bash", input: { command: "node --test" }, output: "\x1b[32m✔ adds up the prices\x1b[0m (0.8ms)" },
    { say: `A missing quantity now counts as one. ${DONE}` },
  ],
];

const adds = (path, text) => [[{ write: path, text }, { say: `Added \`${path}\`. ${DONE}` }]];

/** A small shop. US-001 fails a check and repairs it, US-003 is held for deleting a test, and US-005 never finishes. */
export const checkout = {
  name: "checkout",
  files: {
    "package.json": '{ "type": "module" }\n',
    "test.sh": "node --test --test-reporter=spec || { printf '\\033[31mSome tests failed\\033[0m\\n'; exit 1; }\n",
    "src/cart.js": CART,
    "test/cart.test.js": CART_TEST,
    "test/legacy.test.js": 'import { test } from "node:test";\n\ntest("the old basket", () => {});\n',
  },
  stories: [
    {
      id: "US-001",
      title: "Count quantities in the cart's total",
      description: "As a buyer I want the total to cover every unit in my cart, so that I pay what I expect.",
      acceptanceCriteria: ["Two units cost twice the price", "An item without a quantity counts once"],
      labels: ["cart"],
    },
    {
      id: "US-002",
      title: "Accept discount codes",
      dependsOn: ["US-001"],
      acceptanceCriteria: ["WELCOME10 takes 10% off"],
    },
    { id: "US-003", title: "Remove the old basket", acceptanceCriteria: ["Nothing mentions the basket"] },
    { id: "US-004", title: "Show an order summary before payment", dependsOn: ["US-002", "US-003"] },
    { id: "US-005", title: "Charge cards through the payment provider" },
    { id: "US-006", title: "Email a receipt", dependsOn: ["US-001", "US-005"] },
  ],
  script: {
    "US-001": quantities,
    "US-002": adds("src/discounts.js", DISCOUNTS),
    "US-003": [[{ remove: "test/legacy.test.js" }, { say: `The basket and its test are gone. ${DONE}` }]],
    "US-004": adds("src/summary.js", "export const summary = [];\n"),
    "US-005": [[{ say: "The provider's sandbox needs an account that I do not have." }]],
    "*": adds("src/receipt.js", "export const receipt = [];\n"),
  },
  settings: {
    maxFailures: 2,
    checks: [
      { name: "Tests", command: "sh test.sh" },
      {
        name: "Report",
        command: "echo '<script>alert(1)</script>' > report.html",
        keep: ["report.html"],
        advisory: true,
      },
    ],
  },
};
