/** The fields that differ, as they were and as they are. One that is absent on a side is left out there. */
export function beforeAndAfter(was: object, is: object) {
  const [before, after] = [new Map(Object.entries(was)), new Map(Object.entries(is))];
  for (const [name, value] of before) {
    if (JSON.stringify(value) !== JSON.stringify(after.get(name))) continue;
    before.delete(name);
    after.delete(name);
  }
  return { before: Object.fromEntries(before), after: Object.fromEntries(after) };
}
