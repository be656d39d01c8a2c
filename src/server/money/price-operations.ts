import { z } from "zod";
import { combineUsage, type TokenPrices } from "@/core/agents/spending";
import { UserError } from "@/core/errors";
import { DAY_MS } from "@/core/time";
import { recordAudit } from "../audit/record";
import { readWork } from "../insights/work";
import { type Context, defineOperation } from "../operation";
import { visibleTo } from "../profile/owned";
import { TOKENS_PER_PRICE } from "./prices";

const MAX_LISTED_MODELS = 200;
const RECENT_MS = 30 * DAY_MS;

const perMillion = (prices: TokenPrices) =>
  combineUsage(prices, prices, (usd) => Number((usd * TOKENS_PER_PRICE).toPrecision(10)));

async function recentModels(context: Context) {
  const since = Date.now() - RECENT_MS;
  const models = new Set<string>();
  for (const { iterations } of await readWork(context, since)) {
    for (const { at, model } of iterations) if (at >= since && model !== null) models.add(model);
  }
  return [...models].slice(0, MAX_LISTED_MODELS).map((model) => ({ model }));
}

/** The models that are overridden, in a profile or lately used, with dollars for a million tokens. */
export const listPrices = defineOperation({
  permission: "read",
  input: z.void(),
  async run(context) {
    const { catalog, prices } = context.accounting;
    const [overrides, recent] = await Promise.all([context.db.modelPrice.findMany(), recentModels(context)]);
    const profiles = visibleTo(context, catalog.profiles, await catalog.personOf(context.actor));
    const models = new Set([...overrides, ...recent, ...profiles].flatMap(({ model }) => model ?? []));
    const describe = async (model: string) => {
      const found = await prices.of(model);
      return { model, prices: found && perMillion(found), isOverride: overrides.some((own) => own.model === model) };
    };
    return Promise.all([...models].sort().map(describe));
  },
});

const usd = z.number().min(0).max(100_000);

/** Null goes back to the library's price. Iterations that have ended keep the cost that they were given. */
export const setPrice = defineOperation({
  permission: "server:configure",
  input: z.object({
    model: z
      .string()
      .trim()
      .regex(/^[\x21-\x7e]{1,200}$/, "Use the model's name, as one word"),
    prices: z.object({ fresh: usd, cacheRead: usd, cacheWrite: usd, output: usd }).nullable(),
  }),
  async run({ db, bus, actor, accounting }, { model, prices }) {
    await db.$transaction(async (tx) => {
      const before = await tx.modelPrice.findUnique({ where: { model }, omit: { model: true } });
      if (prices) await tx.modelPrice.upsert({ where: { model }, create: { model, ...prices }, update: prices });
      else if (before) await tx.modelPrice.delete({ where: { model } });
      else throw new UserError("not_found", `${model} has no price of its own.`);
      const summary = `${prices ? "Set" : "Removed"} the price of ${model}`;
      await recordAudit(tx, actor, { action: "price.set", summary, data: { before, after: prices } });
    });
    await accounting.prices.load();
    bus.emit("changed", "agents");
  },
});
