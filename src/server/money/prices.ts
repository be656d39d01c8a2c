import type { ModelPrice } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import { findAgent } from "@/core/agents";
import { splitModel } from "@/core/agents/credentials";
import { busiestModel, combineUsage, costOf, type Spending, sumUsage, type TokenPrices } from "@/core/agents/spending";
import type { Route } from "@/core/profiles/route";
import { HOUR_MS } from "@/core/time";
import type { Database } from "../database/client";

export const TOKENS_PER_PRICE = 1_000_000;

const perToken = (perMillion: TokenPrices) => combineUsage(perMillion, perMillion, (usd) => usd / TOKENS_PER_PRICE);

/** Totals do not say how long each request was, so a price that rises with a request's length is taken at its base. */
function baseOf(price: ModelPrice[string]): number | undefined {
  return typeof price === "object" ? price.base : price;
}

/** From the data that ships in the library, which is never asked to fetch newer. Dollars for a million tokens. */
export async function libraryPrices(model: string): Promise<TokenPrices | null> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const { provider, name } = splitModel(model);
  const found =
    (provider && name ? calcPrice({}, name, { providerId: provider }) : null) ?? calcPrice({}, name ?? model);
  const [fresh, cacheRead, cacheWrite, output] = ["input", "cache_read", "cache_write", "output"].map((kind) =>
    baseOf(found?.model_price[`${kind}_mtok`]),
  );
  if (fresh === undefined || output === undefined) return null;
  return { fresh, cacheRead: cacheRead ?? fresh, cacheWrite: cacheWrite ?? fresh, output };
}

type Asked = Pick<Route, "agent" | "model">;

/** What a token costs: by an admin's override, else by the price library. */
export class Prices {
  #overrides = new Map<string, TokenPrices>();
  readonly #library = new LRUCache<string, Promise<TokenPrices | null>>({ max: 1_000, ttl: HOUR_MS });

  constructor(private readonly db: Database) {}

  async load(): Promise<void> {
    const rows = await this.db.modelPrice.findMany();
    this.#overrides = new Map(rows.map(({ model, ...prices }) => [model, prices]));
  }

  async of(model: string | null | undefined): Promise<TokenPrices | null> {
    if (!model) return null;
    const override = this.#overrides.get(model) ?? this.#overrides.get(splitModel(model).name ?? model);
    if (override) return perToken(override);
    const listed = this.#library.get(model) ?? libraryPrices(model);
    this.#library.set(model, listed, { noUpdateTTL: true });
    const prices = await listed;
    return prices && perToken(prices);
  }

  /** Prices each model's tokens, where the agent has given no figure. One model without a price leaves it as it was. */
  async complete<Reported extends Spending>(asked: Asked, spending: Reported): Promise<Reported> {
    const { usage, costUsd, models } = spending;
    const busiest = busiestModel(models);
    if (!usage || spending.costSource === "agent") return spending;
    if (costUsd !== null && findAgent(asked.agent)?.reportsCost) return spending;
    const metered = sumUsage(models.map((part) => part.usage));
    const rest = { model: busiest, usage: combineUsage(usage, metered, (all, some) => Math.max(all - some, 0)) };
    let sum = 0;
    for (const part of [...models, rest]) {
      // An admin's price for the name that was asked for holds whatever the provider calls the model.
      const isOverridden = asked.model !== null && this.#overrides.has(asked.model) && part.model === busiest;
      const prices = (isOverridden ? null : await this.of(part.model)) ?? (await this.of(asked.model));
      if (!prices) return spending;
      sum += costOf(part.usage, prices);
    }
    return { ...spending, costUsd: sum, costSource: "estimate" };
  }
}
