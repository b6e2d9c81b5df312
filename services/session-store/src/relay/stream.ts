import type { Bus } from '@drover/bus/bus'
import { STREAMS } from '@drover/contracts/subjects'
import type { RelayCursors, StreamMark } from '@drover/plugin/persistence'

/** Begins a new epoch, so that no replica can store a cursor from before it. Undefined if the mark has changed meanwhile. */
export async function fence(
  cursors: RelayCursors,
  mark: StreamMark,
): Promise<StreamMark | undefined> {
  const fenced = { ...mark, epoch: mark.epoch + 1 }
  return (await cursors.replaceStreamMark(mark, fenced)) ? fenced : undefined
}

/**
 * Compares the event stream with what PostgreSQL knows it to have acknowledged. If the stream was made anew, or
 * has lost its newest messages, the sessions that had events among those are relayed again from their start.
 * Resolves with a mark that the stream agrees with, or nothing while there is no stream to ask.
 */
export async function reconcile(
  bus: Bus,
  cursors: RelayCursors,
  onLoss: () => void,
): Promise<StreamMark | undefined> {
  for (;;) {
    // In this order, another replica's progress between the two cannot pass for a loss.
    const mark = await cursors.streamMark()
    const info = await (await bus.jetStream()).streams.info(STREAMS.events).catch(() => undefined)
    if (!info || (info.cluster?.replicas?.length && !info.cluster.leader)) return undefined
    const id = info.config.description ?? ''
    const { last_seq } = info.state
    if (id === mark.id && last_seq >= mark.seq) return mark

    onLoss()
    // Until the mark is replaced, whoever looks finds the same loss, so a crash in between only has the rewind done twice.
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
