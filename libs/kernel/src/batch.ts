interface Waiting<Item, Result> {
  item: Item
  resolve(result: Result | Promise<Result>): void
  reject(error: unknown): void
}

const MAX_ITEMS = 500
const MAX_BYTES = 4 * 1024 * 1024
/** After this time the next batch starts anyway, unless another slow batch is still running. */
const SLOW_MS = 200

/**
 * Batches single requests: those that arrive while one batch runs form the next. An idle system
 * adds no delay, and a busy one shares each round trip and each fsync.
 */
export function batched<Item, Result>(
  run: (items: Item[]) => Promise<(Result | Promise<Result>)[]>,
  bytesOf: (item: Item) => number = () => 0,
): (item: Item) => Promise<Result> {
  const waiting: Waiting<Item, Result>[] = []
  let running = false
  const slow = new Set<Promise<void>>()

  function nextBatch(): Waiting<Item, Result>[] {
    let bytes = 0
    const last = waiting.findIndex(({ item }, index) => {
      bytes += bytesOf(item)
      return bytes >= MAX_BYTES || index + 1 === MAX_ITEMS
    })
    return waiting.splice(0, last < 0 ? waiting.length : last + 1)
  }

  async function settle(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await run(batch.map(({ item }) => item))
      for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result)
    } catch (error) {
      for (const { reject } of batch) reject(error)
    }
  }

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const done = settle(nextBatch())
      const late = Promise.withResolvers<true>()
      const timer = setTimeout(late.resolve, SLOW_MS, true)
      const isLate = await Promise.race([done, late.promise])
      clearTimeout(timer)
      if (!isLate) continue
      slow.add(done)
      void done.then(() => slow.delete(done))
      if (slow.size > 1) await Promise.race(slow)
    }
    running = false
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject })
      if (running) return
      running = true
      setImmediate(drain)
    })
}
