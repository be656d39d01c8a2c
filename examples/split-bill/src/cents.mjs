/** Money is whole cents throughout, because binary fractions cannot hold 0.10. */
export function sum(amounts) {
  return amounts.reduce((total, cents) => total + cents, 0);
}
