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
export async function* runItems(batches: AsyncIterable<(SessionEvent | Delta)[]>, run?: string): AsyncGenerator<RunItem> {
  const live = new LiveReply()
  let message: string | undefined
  let claimed = run === undefined
  for await (const batch of batches) {
    for (const item of batch) {
      const growth = live.apply(item)
      if (item.type === 'inbox/added' && run !== undefined && item.data.run === run) message = item.data.id
      if (!claimed && item.type === 'user/message' && message && item.data.id === message) claimed = true
      const last = run === undefined ? item.type === 'turn/end' : item.type === 'run/finished' && item.data.id === run
      if (claimed || last) yield { item, growth }
      if (last) return
    }
  }
}
