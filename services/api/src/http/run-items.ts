import type { SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'
import type { RunItem } from '@drover/plugin/http'
import { LiveReply } from '@drover/session/live-reply'

/**
 * Selects one run's part of a followed log: from the step that takes its message to its
 * `run/finished`. The log must be followed from before that message. Without `run`, it selects the
 * rest of the open turn.
 */
export async function* runItems(
  batches: AsyncIterable<(SessionEvent | Delta)[]>,
  run?: string,
): AsyncGenerator<RunItem> {
  const live = new LiveReply()
  let message: string | undefined
  let started = run === undefined
  let ended = false

  /** Leaves input out. It can be large, and a suspended generator keeps its last item alive. */
  function select(batch: (SessionEvent | Delta)[]): RunItem[] {
    const selected: RunItem[] = []
    for (const item of batch) {
      const growth = live.apply(item)
      if (item.type === 'inbox/added' && run !== undefined && item.data.run === run)
        message = item.data.id
      if (!started && item.type === 'user/message' && message && item.data.id === message)
        started = true
      ended =
        run === undefined
          ? item.type === 'turn/end'
          : item.type === 'run/finished' && item.data.id === run
      if (ended || (started && item.type !== 'user/message' && item.type !== 'inbox/added'))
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
