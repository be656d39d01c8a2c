import { Catalog } from "../profile/catalog";
import { Quotas } from "../quota/quotas";
import type { Platform } from "../services";
import { Budgets } from "./budgets";
import { Prices } from "./prices";

/** Who may run what, at whose cost. All of it is in memory, so that the hand-over between iterations asks nobody. */
export interface Accounting {
  catalog: Catalog;
  quotas: Quotas;
  budgets: Budgets;
  prices: Prices;
}

export async function loadAccounting(platform: Platform): Promise<Accounting> {
  const [catalog, prices] = [new Catalog(platform), new Prices(platform.db)];
  const [quotas, budgets] = await Promise.all([
    Quotas.load(platform),
    Budgets.load(platform.db),
    catalog.load(),
    prices.load(),
  ]);
  return { catalog, quotas, budgets, prices };
}
