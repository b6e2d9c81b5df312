import type { Bus } from '@drover/bus/bus'
import { STREAMS } from '@drover/contracts/subjects'
import type { RelayCursors, StreamMark } from '@drover/plugin/store'

/**
 * Begins a new epoch, so that no replica can save a cursor from an earlier one. Returns undefined
 * if the mark has changed meanwhile.
 */
export async function fence(
  cursors: RelayCursors,
  mark: StreamMark,
): Promise<StreamMark | undefined> {
  const fenced = { ...mark, epoch: mark.epoch + 1 }
  return (await cursors.replaceStreamMark(mark, fenced)) ? fenced : undefined
}

/**
 * Compares the event stream with the mark in PostgreSQL. If the stream was recreated or has lost
 * its newest messages, the sessions that had events among those are relayed again from their start.
 * Returns a mark that the stream agrees with, or undefined while the stream is unavailable.
 */
export async function reconcile(
  bus: Bus,
  cursors: RelayCursors,
  onLoss: () => void,
): Promise<StreamMark | undefined> {
  for (;;) {
    // Read the mark first. Otherwise another replica's progress between the two reads would look
    // like a loss.
    const mark = await cursors.streamMark()
    const info = await (await bus.jetStream()).streams.info(STREAMS.events).catch(() => undefined)
    if (!info || (info.cluster?.replicas?.length && !info.cluster.leader)) return undefined
    const id = info.config.description ?? ''
    const { last_seq } = info.state
    if (id === mark.id && last_seq >= mark.seq) return mark

    onLoss()
    // Every check finds the same loss until the mark is replaced, so a crash before that only
    // repeats the rewind.
    const fenced = await fence(cursors, mark)
    if (!fenced) continue
    const { max_age } = info.config
    const since = max_age > 0 ? new Date(Date.now() - max_age / 1e6) : undefined
    const sessions = await cursors.rewind({ beyond: id === mark.id ? last_seq : 0, since })
    if (sessions > 0)
      bus.connection.log.warn(
        { sessions },
        `${STREAMS.events} has lost events, which will be relayed again`,
      )
    await cursors.replaceStreamMark(fenced, { ...fenced, id, seq: last_seq })
  }
}
