import { InFlight } from '@drover/bus/in-flight'
import type { AssistantDelta } from '@drover/contracts/live'
import { type Context, runPeriodically } from '@drover/plugin'
import { joinDeltas, TEXT_SAVE_MS, textKey } from '@drover/runtime/reply-text'
import type { Redis } from 'ioredis'

/** A reply that ends sooner than this is never written to Redis. */
const MIN_AGE_MS = 50
/** Removes the lists that a crashed gateway leaves behind. */
const EXPIRY_MS = 10 * 60_000

interface Reply {
  startedAt: number
  /** The log position of its model call. */
  at: number
  /** The text that has been sent to Redis, and the text since. */
  saved: AssistantDelta | undefined
  unsaved: AssistantDelta | undefined
  /** The expected length of its Redis list. If 0, the next save rewrites the list. */
  pieces: number
  written: boolean
}

/**
 * Appends to the lists of all replies in one command, since a busy gateway saves thousands each
 * second.
 */
const APPEND = `
  local lengths = {}
  for i, key in ipairs(KEYS) do
    local afresh = ARGV[2 * i - 1] == '0'
    if afresh then redis.call('del', key) end
    lengths[i] = redis.call('rpush', key, ARGV[2 * i])
    if lengths[i] == 1 then redis.call('pexpire', key, ${EXPIRY_MS}) end
  end
  return lengths`

function join(first?: AssistantDelta, second?: AssistantDelta): AssistantDelta | undefined {
  return first && second ? joinDeltas(first, second) : (first ?? second)
}

async function save(redis: Redis, due: [uid: string, Reply][]): Promise<void> {
  const values = due.flatMap(([, reply]) => {
    const piece = JSON.stringify(reply.unsaved)
    reply.saved = join(reply.saved, reply.unsaved)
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
    // Redis was unreachable or flushed, or the list expired. Rewrite it on the next save.
    reply.pieces = 0
    reply.unsaved = join(reply.saved, reply.unsaved)
    reply.saved = undefined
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
    const { at } = delta.data
    if (!reply || reply.at < at) {
      replies.set(uid, {
        startedAt: performance.now(),
        at,
        saved: undefined,
        unsaved: delta,
        pieces: 0,
        written: !!reply?.written,
      })
    } else if (reply.at === at) reply.unsaved = join(reply.unsaved, delta)
  })

  ctx.on('agent/assistant-stream-end', ({ uid }, at) => {
    const reply = replies.get(uid)
    if (reply?.at !== at) return
    replies.delete(uid)
    if (reply.written) client.del(textKey(uid)).catch(() => {})
  })

  runPeriodically(ctx, TEXT_SAVE_MS, 'saving partial replies to Redis', async () => {
    if (client.status !== 'ready') return
    const due = replies
      .entries()
      .filter(
        ([, { unsaved, startedAt }]) => unsaved && performance.now() - startedAt >= MIN_AGE_MS,
      )
    if (due.length > 0) await save(client, due)
  })
}
