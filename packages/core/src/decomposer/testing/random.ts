export type Random = ReturnType<typeof seeded>

export function seeded(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  function next() {
    state = (state + 0x6d2b79f5) | 0
    let bits = Math.imul(state ^ (state >>> 15), state | 1)
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61)
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32
  }
  const pick = <Item>(items: readonly Item[]) => items[Math.floor(next() * items.length)]!
  const chance = (probability: number) => next() < probability
  return {
    pick,
    chance,
    /** At least one. */
    some: <Item>(items: readonly Item[]) => [...new Set([pick(items), ...items.filter(() => chance(0.3))])],
  }
}
