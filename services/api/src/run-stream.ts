import type { SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'
import { type Growth, LiveReply } from '@drover/session/live-reply'

export interface RunItem {
  item: SessionEvent | Delta
  growth: Growth | undefined
}

/**
 * The part of a followed log that is one run's: from the claim of its message to its `run/finished`. The log must
 * be followed from before that message. Without `run`, it is the rest of the turn that is open.
 */
export async function* runItems(
  batches: AsyncIterable<(SessionEvent | Delta)[]>,
  run?: string,
): AsyncGenerator<RunItem> {
  const live = new LiveReply()
  let message: string | undefined
  let claimed = run === undefined
  let ended = false

  /** Input is left out: it can be large, and a suspended generator would keep the last item that it has touched. */
  function select(batch: (SessionEvent | Delta)[]): RunItem[] {
    const selected: RunItem[] = []
    for (const item of batch) {
      const growth = live.apply(item)
      if (item.type === 'inbox/added' && run !== undefined && item.data.run === run)
        message = item.data.id
      if (!claimed && item.type === 'user/message' && message && item.data.id === message)
        claimed = true
      ended =
        run === undefined
          ? item.type === 'turn/end'
          : item.type === 'run/finished' && item.data.id === run
      if (ended || (claimed && item.type !== 'user/message' && item.type !== 'inbox/added'))
        selected.push({ item, growth })
      if (ended) break
    }
    return selected
  }

  for await (const batch of batches) {
    const selected = select(batch)
    for (const item of selected) yield item
    if (ended) return
    selected.length = 0
  }
}
