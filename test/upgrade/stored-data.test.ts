import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import { type Deployment, type Server, startDeployment } from './deployment.ts'
import { auditOf, bash, PNG, sendKeyed, storeHistory } from './history.ts'
import { CURRENT, describeReleases, SERVICES } from './releases.ts'
import { exportOf, filesOf, survey } from './survey.ts'

const patch = [{ insert: [{ id: 'audit', name: join(import.meta.dirname, 'plugins/audit.ts') }] }]

await describeReleases('what was stored in', (old) => {
  let deployment: Deployment
  let server: Server
  let api: Api
  let history: Awaited<ReturnType<typeof storeHistory>>
  let before: Awaited<ReturnType<typeof surveyAll>>
  let exported: string
  let acknowledged: any[]

  async function surveyAll() {
    const { items } = await api.ok('GET', '/v1/sessions')
    const sessions: Record<string, Awaited<ReturnType<typeof survey>>> = {}
    for (const { id } of items) sessions[id] = await survey(api, id)
    const acme = server.api(history.keys.acme.key)
    return {
      list: items,
      sessions,
      billed: await survey(acme, 'billed'),
      usage: await acme.ok('GET', '/v1/usage'),
      keys: await api.ok('GET', '/v1/keys?tenant=acme'),
      run: await api.ok('GET', '/v1/runs/by-bus'),
    }
  }

  /** The next events of a durable NATS consumer, each acknowledged. */
  async function consume(count: number) {
    const consumer = await (await deployment.nats.manager())
      .jetstream()
      .consumers.get('DROVER_EVENTS', 'warehouse')
    const events: any[] = []
    for await (const message of await consumer.fetch({ max_messages: count, expires: 60_000 })) {
      events.push(message.json())
      await message.ackAck()
    }
    return events
  }

  /** What the model is sent for one more turn, less the system prompt. */
  async function nextRequest(session: string) {
    expect(await api.run(`Go on, ${session}`, { session })).toMatchObject({ reason: 'completed' })
    return deployment.stack.model.requests
      .at(-1)!
      .body.messages.filter(({ role }) => role !== 'system')
  }

  beforeAll(async () => {
    deployment = await startDeployment({ patch })
    server = await deployment.start(old, SERVICES)
    api = server.api()
    history = await storeHistory(deployment, server)
    await (await deployment.nats.manager()).consumers.add('DROVER_EVENTS', {
      durable_name: 'warehouse',
      filter_subject: 'drover.events.default.audited.>',
      ack_policy: 'explicit',
    })
    acknowledged = await consume(4)
    exported = await exportOf(api, 'media')
    before = await surveyAll()
    expect(await server.kill('SIGTERM')).toBe(0)

    deployment.stack.open('upgraded')
    server = await deployment.start(CURRENT, SERVICES)
    api = server.api()
  })
  afterAll(() => deployment?.stop())

  test('reads the same, event by event and file by file', async () => {
    expect(before.sessions.media!.blobs).toHaveLength(2)
    expect(before.sessions.files!.diffs[1].patch).toContain('+two')
    expect(before.sessions[history.fork]!.files).toContainEqual({
      path: 'b',
      type: 'file',
      content: '676f6e650a',
    })
    expect(await surveyAll()).toMatchObject(before)
  })

  test('answers a repeated request as it did, and starts nothing', async () => {
    const { nats, stack, tokenOf } = deployment
    const asked = stack.model.requests.length
    expect(await sendKeyed(api)).toMatchObject(history.keyed)
    for (const { status } of Object.values(await sendKeyed(api, 'another')))
      expect(status).toBe(409)

    const finished = (await nats.replies('by-bus')).filter(({ status }) => status === 'finished')
    await nats.request({ id: 'by-bus', session: 'by-bus', content: 'Hello' })
    expect(await nats.reply('by-bus', 'finished', { count: finished.length + 1 })).toMatchObject(
      finished[0],
    )

    const alice = server.api(await tokenOf('alice'))
    await alice.run(bash('echo secret > diary'), {
      id: 'alices-run',
      session: 'alices',
      workspace: 'home',
    })
    expect(stack.model.requests).toHaveLength(asked)
    expect((await api.ok('GET', '/v1/sessions')).items).toMatchObject(before.list)
  })

  test('lets consumers go on from their cursors', async () => {
    const { events } = before.sessions.audited!
    expect([...acknowledged, ...(await consume(events.length - 4))]).toEqual(events)
    await expect
      .poll(() => auditOf(deployment).filter(Number).map(Number))
      .toEqual(events.map(({ seq }) => seq))
    await api.run('More', { session: 'audited' })
    expect(await consume(1)).toMatchObject([{ seq: events.length + 1 }])
  })

  test('goes on with a conversation from its summary, its image and its spilled result', async () => {
    for (const session of ['compacted', 'media']) {
      const { requests } = deployment.stack.model
      const prompt = before.sessions[session]!.events.findLast(
        ({ type }) => type === 'user/message',
      ).data.content
      const last = requests
        .findLast((request) => request.prompt === prompt)!
        .body.messages.filter(({ role }) => role !== 'system')
      const next = await nextRequest(session)
      expect(next.slice(0, -2)).toEqual(last)
      expect(JSON.stringify(next)).toContain(session === 'media' ? PNG : 'You said: <transcript>')
    }
    const { blob } = before.sessions.media!.events.find(({ data }) => data.spill).data.spill
    expect(
      (await api.run(play(['read_whole', { id: blob, find: '15000' }]), { session: 'media' })).text,
    ).toContain('15000\n15001')
  })

  test('keeps modes, links and what the model has read, and diffs a new turn against an old one', async () => {
    const session = 'files'
    await api.run(play(['edit', { file_path: 'src/a', old_string: 'two', new_string: 'deux' }]), {
      session,
    })
    expect((await api.ok('GET', `/v1/sessions/${session}/turns/4/diff`)).patch).toMatch(
      / one\n-two\n\+deux\n$/,
    )
    expect((await api.run(bash('./run; echo $?; cat link'), { session })).text).toContain(
      '7\none\ndeux',
    )
  })

  test('forks at an old snapshot, and keeps old and new forks whole when their source is deleted', async () => {
    const { fork, forkOfFork, firstTurnEnd } = history
    const { id } = await api.ok('POST', '/v1/sessions/files/fork', { at: firstTurnEnd })
    await api.ok('DELETE', '/v1/sessions/files')
    expect(await filesOf(api, id)).toEqual(before.sessions[fork]!.files)
    const inherited = before.sessions
      .files!.events.slice(1, firstTurnEnd)
      .map((event) => ({ ...event, session: id }))
    expect((await api.events(id)).slice(1, -1)).toMatchObject(inherited)
    for (const each of [fork, forkOfFork])
      expect(await survey(api, each)).toMatchObject(before.sessions[each]!)
    expect((await api.run(bash('cat src/a'), { session: forkOfFork })).text).toContain('one\nthree')
  })

  test('shares a named workspace with new sessions', async () => {
    expect((await api.run(bash('cat notes'), { workspace: 'team' })).text).toContain(
      'first\nsecond',
    )
  })

  test("leaves an end user's session and named workspace to that user alone", async () => {
    const [alice, bob] = [
      server.api(await deployment.tokenOf('alice')),
      server.api(await deployment.tokenOf('bob')),
    ]
    expect((await bob.send('GET', '/v1/sessions/alices')).status).toBe(404)
    expect((await bob.run(bash('cat diary'), { workspace: 'home' })).text).not.toContain('secret')
    expect((await alice.run(bash('cat diary'), { session: 'alices' })).text).toContain('secret')
    expect((await alice.run(bash('cat diary'), { workspace: 'home' })).text).toContain('secret')
  })

  test('keeps a revoked key revoked, and adds to the usage so far', async () => {
    expect((await server.api(history.keys.revoked.key).send('GET', '/v1/me')).status).toBe(401)
    const acme = server.api(history.keys.acme.key)
    await acme.run('three', { session: 'billed' })
    await expect
      .poll(() => acme.ok('GET', '/v1/usage'))
      .toMatchObject({ turns: 3, usage: { inputTokens: 30 } })
  })

  test('finds old sessions by their words, metadata and outcome', async () => {
    const find = async (query: Record<string, string>) =>
      (await api.ok('GET', `/v1/sessions?${new URLSearchParams(query)}`)).items.map(({ id }) => id)
    expect(await find({ 'metadata.customer': 'acme', reason: 'completed' })).toEqual(['audited'])
    await expect.poll(() => find({ q: 'rain sheep' })).toEqual(['compacted'])
  })

  test('imports an old export', async () => {
    const { id } = await api.ok('POST', '/v1/sessions/import?id=imported', exported, {
      'content-type': 'application/jsonl',
    })
    const { events, blobs, requests } = before.sessions.media!
    const copy = await survey(api, id)
    expect(copy).toMatchObject({ blobs, requests })
    const content = (log: any[]) =>
      log.slice(1, events.length).map(({ seq, type, data }) => ({ seq, type, data }))
    expect(content(copy.events)).toMatchObject(content(events))
    expect(JSON.stringify(await nextRequest(id))).toContain(PNG)
  })
})
