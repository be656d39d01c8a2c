import { mutation, query, router } from "../trpc/procedures";
import { getBudget, setBudget } from "./budget-operations";
import { getForecast } from "./forecast";
import { listPrices, setPrice } from "./price-operations";

export const moneyRouter = router({
  budget: query(getBudget),
  setBudget: mutation(setBudget),
  prices: query(listPrices),
  setPrice: mutation(setPrice),
  forecast: query(getForecast),
});
