import type { Context } from '@deepseek-ai/cordis'
import { InFlight } from '@drover/bus/in-flight'
import type { AssistantDelta } from '@drover/contracts/live'
import type {} from '@drover/plugin/llm'
import type {} from '@drover/plugin/redis'
import { joinDeltas, TEXT_SAVE_MS, textKey } from '@drover/plugin/reply-text'
import { chore } from '@drover/plugin/serve'
import type { Redis } from 'ioredis'

/** A reply that ends sooner than this costs Redis nothing. */
const YOUNG_MS = 50
/** Only a gateway that died leaves a list behind. */
const EXPIRY_MS = 10 * 60_000

interface Reply {
  startedAt: number
  whole: AssistantDelta
  unsaved: AssistantDelta | undefined
  /** How long its list should be. At 0 it is written afresh. */
  pieces: number
  written: boolean
}

async function save(redis: Redis, uid: string, reply: Reply): Promise<void> {
  const key = textKey(uid)
  const afresh = reply.pieces++ === 0
  const piece = JSON.stringify(afresh ? reply.whole : reply.unsaved)
  reply.unsaved = undefined
  reply.written = true
  const [length] = await (afresh
    ? Promise.all([redis.del(key).then(() => 1), redis.rpush(key, piece), redis.pexpire(key, EXPIRY_MS)])
    : Promise.all([redis.rpush(key, piece)])
  ).catch(() => [0])
  if (length === reply.pieces) return
  // Redis was away or has been flushed, or the list has expired.
  reply.pieces = 0
  reply.unsaved = reply.whole
}

export const inject = ['redis']

/** Keeps the text of each reply in progress in Redis, for clients that join in the middle of it. */
export function apply(ctx: Context): void {
  const { client } = ctx.redis
  if (!client) return
  const replies = new InFlight<string, Reply>()

  ctx.on('agent/assistant-stream', (delta, { uid }) => {
    const reply = replies.get(uid)
    if (!reply || reply.whole.data.at < delta.data.at) {
      replies.set(uid, { startedAt: performance.now(), whole: delta, unsaved: delta, pieces: 0, written: !!reply?.written })
    } else if (reply.whole.data.at === delta.data.at) {
      reply.whole = joinDeltas(reply.whole, delta)
      reply.unsaved = reply.unsaved ? joinDeltas(reply.unsaved, delta) : delta
    }
  })

  ctx.on('agent/assistant-stream-end', ({ uid }, at) => {
    const reply = replies.get(uid)
    if (reply?.whole.data.at !== at) return
    replies.delete(uid)
    if (reply.written) client.del(textKey(uid)).catch(() => {})
  })

  chore(ctx, TEXT_SAVE_MS, 'the saving of text in flight', async () => {
    if (client.status !== 'ready') return
    const due = replies.entries().filter(([, { unsaved, startedAt }]) => unsaved && performance.now() - startedAt >= YOUNG_MS)
    await Promise.all(due.map(([uid, reply]) => save(client, uid, reply)))
  })
}
