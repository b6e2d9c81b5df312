/** A browser has six connections for all its tabs. This leaves some to the rest of the console. */
const AT_ONCE = 3

/** Makes a request for each item, in order, a few at a time. `request` must not reject. */
export async function fewAtOnce<Item>(
  items: readonly Item[],
  request: (item: Item) => Promise<unknown>,
): Promise<void> {
  const queue = items.values()
  async function work(): Promise<void> {
    for (const item of queue) await request(item)
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work))
}
