import type { Context } from '@deepseek-ai/cordis'
import { InFlight } from '@drover/bus/in-flight'
import type { AssistantDelta } from '@drover/contracts/live'
import type {} from '@drover/runtime/llm'
import type {} from '@drover/runtime/redis'
import { joinDeltas, TEXT_SAVE_MS, textKey } from '@drover/runtime/reply-text'
import { runPeriodically } from '@drover/runtime/serve'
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

/** One command for all replies, since a busy gateway has thousands to save each second. */
const APPEND = `
  local lengths = {}
  for i, key in ipairs(KEYS) do
    local afresh = ARGV[2 * i - 1] == '0'
    if afresh then redis.call('del', key) end
    lengths[i] = redis.call('rpush', key, ARGV[2 * i])
    if lengths[i] == 1 then redis.call('pexpire', key, ${EXPIRY_MS}) end
  end
  return lengths`

async function save(redis: Redis, due: [uid: string, Reply][]): Promise<void> {
  const values = due.flatMap(([, reply]) => {
    const piece = JSON.stringify(reply.pieces === 0 ? reply.whole : reply.unsaved)
    reply.unsaved = undefined
    reply.written = true
    return [reply.pieces++, piece]
  })
  const keys = due.map(([uid]) => textKey(uid))
  const lengths = (await redis
    .call('eval', [APPEND, keys.length, ...keys, ...values])
    .catch(() => [])) as number[]
  for (const [index, [, reply]] of due.entries()) {
    if (lengths[index] === reply.pieces) continue
    // Redis was away or has been flushed, or the list has expired.
    reply.pieces = 0
    reply.unsaved = reply.whole
  }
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
      replies.set(uid, {
        startedAt: performance.now(),
        whole: delta,
        unsaved: delta,
        pieces: 0,
        written: !!reply?.written,
      })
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

  runPeriodically(ctx, TEXT_SAVE_MS, 'the saving of text in flight', async () => {
    if (client.status !== 'ready') return
    const due = replies
      .entries()
      .filter(([, { unsaved, startedAt }]) => unsaved && performance.now() - startedAt >= YOUNG_MS)
    if (due.length > 0) await save(client, due)
  })
}
