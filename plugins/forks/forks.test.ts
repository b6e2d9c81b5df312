import { hash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { importLongLog } from '../../test/fixture/long-log.ts'
import { play } from '../../test/fixture/model.ts'
import { NatsClient } from '../../test/fixture/nats.ts'
import { until } from '../../test/fixture/processes.ts'
import { cleanedUp, Remains } from '../../test/fixture/remains.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'
import { randomFrom } from '../../test/sessions/random.ts'

let stack: Stack
let nats: NatsClient
let remains: Remains

beforeAll(async () => {
  stack = await startStack({
    processes: [['api'], ['session-store', 'agent-loop', 'llm-gateway', 'tool-executor']],
  })
  nats = await NatsClient.connect(stack.servers.nats.url)
  remains = new Remains(stack, nats.nc)
})
afterAll(async () => {
  await nats?.nc.close()
  await stack?.stop()
})

const fork = async (session: string, at?: number) =>
  (await stack.api.ok('POST', `/v1/sessions/${session}/fork`, { at })).id
const erase = (session: string) => stack.api.ok('DELETE', `/v1/sessions/${session}`)
const uidOf = async (id: string) =>
  (await stack.query('select uid from sessions where id = $1', [id]))[0].uid
const countOf = async (table: string) =>
  (await stack.query(`select count(*)::int from ${table}`))[0].count
/** What a fork and its source have in common. */
const historyOf = async (session: string) =>
  (await stack.api.events(session)).slice(1).map(({ session: _, ...event }) => event)
const withImage = (text: string) => [
  { type: 'text', text },
  { type: 'image', mediaType: 'image/png', data: Buffer.from(text).toString('base64') },
]
const hasImage = async (session: string, text: string) =>
  (await stack.api.fetch('GET', `/v1/sessions/${session}/blobs/${hash('sha256', text)}`)).ok

describe('a fork', () => {
  test("keeps what it inherits when its source is erased, and nothing else of the source's is kept", async () => {
    const { api } = stack
    await api.ok('POST', '/v1/sessions', { id: 'source', metadata: { ticket: 'of-the-source' } })
    for (const text of ['the-first', 'the-second', 'the-third'])
      await api.run(withImage(text), { session: 'source' })
    const [first, second] = await api.events('source', 'turn/end')
    const [early, late, uid] = [
      await fork('source', first.seq),
      await fork('source', second.seq),
      await uidOf('source'),
    ]
    const [earlyHistory, lateHistory] = [await historyOf(early), await historyOf(late)]
    expect([await hasImage(early, 'the-first'), await hasImage(early, 'the-second')]).toEqual([
      true,
      false,
    ])
    const stored = async () =>
      (await stack.query('select seq from events where session = $1 order by seq', [uid])).map(
        ({ seq }) => seq,
      )
    const seqs = (last: number) => Array.from({ length: last - 1 }, (_, index) => index + 2)

    await erase('source')
    await cleanedUp(stack)
    expect([await historyOf(late), await stored(), await countOf('blobs')]).toEqual([
      lateHistory,
      seqs(second.seq),
      2,
    ])
    expect(await remains.placesOf('the-third')).toEqual([])

    await erase(late)
    await cleanedUp(stack)
    expect([await historyOf(early), await stored(), await countOf('blobs')]).toEqual([
      earlyHistory,
      seqs(first.seq),
      1,
    ])
    await api.run('and now', { session: early })
    expect(JSON.stringify(stack.model.requests.at(-1)!.body.messages)).toContain(
      withImage('the-first')[1].data,
    )

    await erase(early)
    await cleanedUp(stack)
    for (const text of ['the-first', 'of-the-source', uid])
      expect(await remains.placesOf(text)).toEqual([])
  })

  test.each([1, 2])(
    'of forks is whole, and no more is stored than is needed, whatever is forked and erased (seed %i)',
    async (seed) => {
      const { pick, below } = randomFrom(seed)
      const before = [await countOf('events'), await countOf('blobs')]
      const histories = new Map<string, any[]>()
      const grow = async (session: string, text: string) => {
        await stack.api.run(withImage(text), { session })
        histories.set(session, await historyOf(session))
      }
      const texts = Array.from({ length: 24 }, (_, step) => `<${seed}-${step}>`)
      await grow(`root-${seed}`, 'root')
      for (const text of texts) {
        const source = pick(...[...histories.keys()].slice(-3))
        const inherited = histories.get(source)!
        const at = pick(
          ...[
            1,
            ...inherited.filter(({ type }) => type === 'turn/end').map(({ seq }) => seq),
          ].slice(-3),
        )
        const id = await fork(source, at)
        await grow(id, text)
        expect(histories.get(id)!.slice(0, at - 1)).toEqual(inherited.slice(0, at - 1))
        const doomed = pick(...histories.keys())
        if (below(3) > 0 && histories.delete(doomed)) await erase(doomed)
      }
      await cleanedUp(stack)

      for (const [session, history] of histories) expect(await historyOf(session)).toEqual(history)
      for (const text of texts) {
        const heirs = [...histories]
          .filter(([, history]) => JSON.stringify(history).includes(text))
          .map(([session]) => session)
        for (const session of histories.keys())
          expect(await hasImage(session, text)).toBe(heirs.includes(session))
        const kept =
          'select from blobs where name = $1 union all (select from events where strpos(data, $2) > 0 limit 1)'
        expect(await stack.query(kept, [hash('sha256', text), text])).toHaveLength(
          heirs.length > 0 ? 2 : 0,
        )
      }
      for (const session of histories.keys()) await erase(session)
      await cleanedUp(stack)
      expect([await countOf('events'), await countOf('blobs')]).toEqual(before)
    },
  )

  test('of a long session stores two events and publishes only its own, yet reads and exports as a whole log', async () => {
    await importLongLog(stack.api, 'long', 250)
    const before = await countOf('events')
    const id = await fork('long')
    expect(await countOf('events')).toBe(before + 2)
    const history = await historyOf('long')
    expect((await historyOf(id)).slice(0, -1)).toEqual(history)

    await stack.api.run('go on', { session: id })
    const events = await stack.api.events(id)
    await until(
      'the relay',
      async () => (await stack.query('select from sessions where unrelayed')).length === 0,
    )
    expect(await nats.read('DROVER_EVENTS', `drover.events.default.${id}.>`)).toEqual(
      events.toSpliced(1, history.length),
    )

    const exported = await (await stack.api.fetch('GET', `/v1/sessions/${id}/export`)).text()
    await stack.api.ok('POST', '/v1/sessions/import?id=copy', exported, {
      'content-type': 'application/x-ndjson',
    })
    expect((await historyOf('copy')).slice(0, -1)).toEqual(await historyOf(id))
  })

  test("that is a subagent refers to its parent's events too", async () => {
    await stack.api.run('some background', { session: 'parent' })
    await stack.api.run(play(['subagent', { description: 'help', prompt: 'hello', fork: true }]), {
      session: 'parent',
    })
    const child = (await stack.api.ok('GET', '/v1/sessions')).items.find(
      ({ parent }) => parent === 'parent',
    ).id
    expect(JSON.stringify(await historyOf(child))).toContain('some background')
    expect(
      await stack.query("select distinct session from events where data like '%some background%'"),
    ).toHaveLength(1)
    await erase('parent')
    await expect
      .poll(() => stack.query("select from events where data like '%some background%'"))
      .toEqual([])
  })
})

describe('a fork that is cut short leaves no files', () => {
  const strays = () =>
    stack.query(
      "select key from workspaces where not exists (select from sessions where key like '%' || uid)",
    )

  /** Starts a fork while the source's workspace is locked, so that its transaction is under way. */
  async function stalledFork(session: string) {
    await stack.api.run(play(['write', { file_path: 'note', content: 'text' }]), { session })
    const db = new pg.Client(stack.servers.postgres.url)
    await db.connect()
    await db.query('begin; select from workspaces for update')
    const forking = stack.api.send('POST', `/v1/sessions/${session}/fork`, {})
    await until(
      'the fork to wait',
      async () => (await stack.query('select from pg_locks where not granted')).length > 0,
    )
    return { forking, resume: () => db.end() }
  }

  test('and gets 404, if its source is erased while it waits', async () => {
    const { forking, resume } = await stalledFork('racing')
    await erase('racing')
    await resume()
    expect(await forking).toMatchObject({ status: 404, body: { code: 'SESSION_NOT_FOUND' } })
    await expect.poll(strays).toEqual([])
  })

  test('at whatever moment its source is erased', async () => {
    const statuses = new Set<number>()
    for (let round = 0; round < 8; round++) {
      const session = `race-${round}`
      await stack.api.run(
        play([
          'bash',
          { command: 'for n in $(seq 100); do echo $n > $n; done', description: 'fill' },
        ]),
        {
          session,
        },
      )
      const forks = Array.from({ length: 3 }, () =>
        stack.api.send('POST', `/v1/sessions/${session}/fork`, {}),
      )
      await sleep(round * 10)
      await erase(session)
      for (const { status, body } of await Promise.all(forks)) {
        statuses.add(status)
        if (status === 201)
          expect((await stack.api.ok('GET', `/v1/sessions/${body.id}/files`)).items).toHaveLength(
            100,
          )
      }
    }
    expect([201, 404]).toEqual(expect.arrayContaining([...statuses]))
    await expect.poll(strays).toEqual([])
  })

  test('if `api` dies meanwhile', async () => {
    const { forking, resume } = await stalledFork('crashing')
    forking.catch(() => {})
    await stack.replica('api').kill()
    await resume()
    expect(await strays()).toEqual([])
  })
})
