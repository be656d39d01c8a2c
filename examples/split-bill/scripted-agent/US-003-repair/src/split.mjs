/** The cents that do not divide go to the first people, one each. */
export function split(cents, people) {
  const share = Math.floor(cents / people);
  const leftOver = cents % people;
  return Array.from({ length: people }, (_, person) => share + (person < leftOver ? 1 : 0));
}
