import ipaddr from "ipaddr.js";
import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { UserError } from "@/core/errors";

const WINDOW_SECONDS = 15 * 60;

export class TooManyAttempts extends UserError {
  constructor(
    waitMs: number,
    /** Only the first refusal is worth an audit entry: a flood must not fill the history. */
    readonly isFirst: boolean,
  ) {
    super("rate_limited", `Too many attempts. Try again in ${Math.ceil(waitMs / 60_000)} min.`);
  }
}

/** So many attempts for each key in a quarter of an hour. */
export function createLimit(points: number) {
  const limiter = new RateLimiterMemory({ points, duration: WINDOW_SECONDS });
  return {
    async spend(key: string): Promise<void> {
      await limiter.consume(key).catch((refusal: unknown) => {
        if (!(refusal instanceof RateLimiterRes)) throw refusal;
        throw new TooManyAttempts(refusal.msBeforeNext, refusal.consumedPoints === points + 1);
      });
    },
    async refund(key: string): Promise<void> {
      await limiter.reward(key);
    },
  };
}

/** One IPv6 customer has a whole /64 to choose addresses from. */
export function networkOf(address: string): string {
  return ipaddr.IPv6.isValid(address) ? ipaddr.IPv6.parse(address).parts.slice(0, 4).join(":") : address;
}
