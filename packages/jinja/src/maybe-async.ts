/** A result that is a promise only if a host function had to wait. Most renders never do, and so never pay for one. */
export type MaybeAsync<T> = T | Promise<T>

export function andThen<T, U>(value: MaybeAsync<T>, next: (value: T) => MaybeAsync<U>): MaybeAsync<U> {
  return value instanceof Promise ? value.then(next) : next(value)
}

/** Maps one item after another, waiting only for those that are promises. */
export function mapInOrder<T, U>(items: readonly T[], map: (item: T) => MaybeAsync<U>, done: U[] = []): MaybeAsync<U[]> {
  while (done.length < items.length) {
    const result = map(items[done.length] as T)
    if (result instanceof Promise) {
      return result.then((value) => {
        done.push(value)
        return mapInOrder(items, map, done)
      })
    }
    done.push(result)
  }
  return done
}
