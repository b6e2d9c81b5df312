import { stamp } from '@drover/contracts/events'
import { addToChecksum } from '@drover/session/checksum'
import { expect, test } from 'vitest'
import { Histories } from './histories.ts'

const HEADER = { type: 'request/header', data: { route: {}, params: {}, system: '', tools: [] } }
const logOf = (time: string, ...texts: string[]) =>
  stamp(
    [HEADER, ...texts.map((content) => ({ type: 'user/message', data: { content } }))] as any,
    's',
    0,
    time,
  )

function setUp(maxBytes?: number) {
  const stored = { log: logOf(''), read: 0 }
  const read = async (_, { after, until }) => {
    stored.read += until - after
    return stored.log.slice(after, until)
  }
  const pages = async function* (session, range) {
    yield await read(session, range)
  }
  const histories = new Histories({ read, pages } as any, maxBytes)
  /** The texts of the request for this log, and how many events were read for it. */
  return async (log, uid = 'u') => {
    Object.assign(stored, { log, read: 0 })
    const [at, checksum] = [log.length, addToChecksum(0, log)]
    const call = {
      session: { uid },
      at,
      after: at,
      checkpoint: 0,
      events: [],
      checksums: { after: checksum, at: checksum },
    }
    const { messages } = await histories.request(call as any)
    return { texts: messages.map((message: any) => message.content).join(), read: stored.read }
  }
}

test('a cached history reads only the events that it lacks', async () => {
  const request = setUp()
  expect(await request(logOf('1', 'a', 'b'))).toEqual({ texts: 'a,b', read: 3 })
  expect(await request(logOf('1', 'a', 'b', 'c'))).toEqual({ texts: 'a,b,c', read: 1 })
})

test.each([[['x']], [['x', 'y']], [['x', 'y', 'z']]])(
  'a history is not used once the log has become %j instead',
  async (texts) => {
    const request = setUp()
    await request(logOf('1', 'a', 'b'))
    expect((await request(logOf('2', ...texts))).texts).toBe(texts.join())
  },
)

test('the oldest histories make room when the cache is full in bytes', async () => {
  const request = setUp(250_000)
  const log = logOf('1', 'x'.repeat(100_000))
  for (const uid of ['first', 'second', 'third']) await request(log, uid)
  expect([(await request(log, 'second')).read, (await request(log, 'first')).read]).toEqual([0, 2])
})
