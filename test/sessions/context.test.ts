import { describe, expect, test } from 'vitest'
import { obey, play } from '../fixture/model.ts'
import { api, chat, data, echo, lastBody, refusals, script, stack, useStack } from './deployment.ts'
import { marathon } from './marathon.ts'
import { randomFrom } from './random.ts'
import { isSummary, refusalOf, strictly } from './strict-provider.ts'

const VOLATILE = ['agent-loop', 'llm-gateway'] as const
useStack([['api', 'session-store', 'tool-executor'], VOLATILE])

describe('compaction', () => {
  test('carries a long turn through a small window, with its task, and changes the prefix only when it runs', async () => {
    const { outcome, compactions, ...seen } = await marathon(stack, 'small', 8000, 150)
    expect(outcome).toMatchObject({ reason: 'completed', text: 'Finished.' })
    expect(compactions.length).toBeGreaterThan(1)
    expect(seen).toMatchObject({
      refusals: [],
      lostTask: 0,
      prefixBreaks: compactions.length,
      summaries: compactions.length,
    })
  })

  test('trims old results before it asks for any summary', async () => {
    const read = { calls: [{ name: 'fill', arguments: { length: 2400 } }] }
    script(Array.from({ length: 12 }, () => read))
    const { session } = await api.run('go', { agent: 'reader' })
    expect(await data(session, 'compaction/summarising')).toEqual([])
    expect(await data(session, 'compaction/applied')).toMatchObject([
      { trigger: 'pressure', trim: {} },
    ])
    const sizes = lastBody().messages.flatMap(({ role, content }) =>
      role === 'tool' ? [content.length] : [],
    )
    expect([sizes[0] <= 400, sizes.at(-1), refusals]).toEqual([true, 2400, []])
  })

  test('runs on request in an idle session, shows no summary live, and leaves every request rebuildable', async () => {
    script([])
    const session = await chat('small', 3, 1000)
    const live = await api.follow(session)
    expect((await api.send('POST', `/v1/sessions/${session}/compact`)).status).toBe(202)
    await api.event(session, 'compaction/applied')
    const asked = lastBody().messages.at(-1).content
    await api.run('after', { session })
    expect(JSON.stringify(lastBody().messages)).toMatch(/SUMMARY.*after/)
    expect(JSON.stringify(lastBody().messages)).not.toContain('message 1')
    live.close()
    expect(live.items.filter(({ id, data }) => !id && data.text?.includes('SUMMARY'))).toEqual([])

    const rebuilt = async ({ seq }) =>
      (await api.ok('GET', `/v1/sessions/${session}/requests/${seq}`)).messages.map(
        ({ content, text }) => content ?? text,
      )
    const replies = await api.events(session, 'assistant/message')
    expect(await rebuilt(await api.event(session, 'compaction/summarising'))).toEqual([asked])
    expect(await rebuilt(replies[2])).toHaveLength(5)
    expect(await rebuilt(replies[3])).toEqual(
      lastBody().messages.flatMap(({ role, content }) => (role === 'system' ? [] : [content])),
    )
  })

  test('says so when a request finds nothing to compact', async () => {
    const session = await chat('small', 0, 0)
    await api.ok('POST', `/v1/sessions/${session}/compact`)
    expect((await api.event(session, 'compaction/skipped')).data.reason).toMatch(/nothing/)
    expect((await api.send('POST', '/v1/sessions/nobody/compact')).status).toBe(404)
  })

  test('needs no model when none will summarise', async () => {
    script([], { summary: { status: 401 } })
    const session = await chat('small', 6, 5000)
    expect((await data(session, 'compaction/summarised'))[0].error.code).toBe('AUTHENTICATION')
    expect([lastBody().messages.find(({ role }) => role === 'user').content, refusals]).toEqual([
      expect.stringContaining('message 1'),
      [],
    ])
  })

  test('answers an overflow when the real window is far smaller than the configured one', async () => {
    script([])
    const session = await chat('roomy', 4, 10_000)
    expect((await api.run('y'.repeat(200_000), { session })).reason).toBe('completed')
    expect(
      new Set((await data(session, 'compaction/applied')).map(({ trigger }) => trigger)),
    ).toEqual(new Set(['overflow']))
  })

  test('ends with a typed error, and spends nothing, when the prompt alone is too large', async () => {
    script([])
    const { error, session } = await api.run('hello', { agent: 'crowded' })
    expect(error).toEqual({
      code: 'CONTEXT_OVERFLOW',
      message: expect.stringMatching(/maximum context.*system prompt and tools/),
    })
    expect([refusals.length, await data(session, 'compaction/applied')]).toEqual([1, []])
  })
})

describe('what is too large', () => {
  const toolNames = (body) => body.tools.map((tool) => tool.function.name)
  const haystack = (bytes: number) =>
    `HEAD${'é\n'.repeat(bytes / 6)}the needle is 42${'.'.repeat(bytes / 2)}TAIL`
  /** Searches whatever was cut last, and answers with what it finds. */
  const search = (cut: string) => ({
    calls: [
      {
        name: 'read_whole',
        arguments: { id: /"id":"(\w+)"/.exec(cut)![1], find: 'needle', limit: 20 },
      },
    ],
  })

  test('a result is stored whole, and an agent with a narrow allow-list gets a tool to read it only then', async () => {
    const text = haystack(60_000)
    stack.model.script = ({ results }) =>
      [() => ({ calls: [echo(text)] }), () => search(results[0]!), () => results[1]][
        results.length
      ]!()
    const { session, text: found } = await api.run('go', { agent: 'narrow' })
    expect(found).toContain('the needle is 42')
    expect(stack.model.requests.slice(-3, -1).map(({ body }) => toolNames(body))).toEqual([
      ['echo'],
      ['echo', 'read_whole'],
    ])
    const [{ content, spill }] = await data(session, 'tool/result')
    expect(content).toMatch(/^HEAD.{5000,9000}TAIL\n/s)
    expect(
      (await (await api.fetch('GET', `/v1/sessions/${session}/blobs/${spill.blob}`)).text()) ===
        text,
    ).toBe(true)

    stack.model.script = obey
    const other = await api.run(
      play(['echo', { text: `${text}!` }], ['read_whole', { id: spill.blob }]),
      { agent: 'narrow' },
    )
    expect((await data(other.session, 'tool/result'))[1].code).toBe('NOT_FOUND')
  })

  test('a batch of results that are each under the limit is capped together', async () => {
    stack.model.script = ({ results }) =>
      results.length === 0
        ? { calls: Array.from({ length: 5 }, () => echo(haystack(48_000))) }
        : results.length === 5
          ? search(results[0]!)
          : results[5]
    expect((await api.run('go', { agent: 'narrow' })).text).toContain('the needle is 42')
    expect(Buffer.byteLength(stack.model.requests.at(-2)!.results.join(''))).toBeLessThanOrEqual(
      200 * 1024,
    )
  })

  test('a message larger than the window is cut, can be searched, and leaves the session usable', async () => {
    stack.model.script = strictly(8000, refusals, ({ body, prompt, results }) =>
      isSummary(body) || prompt === 'next'
        ? { text: 'ok' }
        : results.length > 0
          ? { text: results[0] }
          : search(prompt),
    )
    const { session, text } = await api.run(haystack(500_000), { agent: 'small' })
    expect(text).toContain('the needle is 42')
    expect([(await api.run('next', { session })).text, refusals]).toEqual(['ok', []])
  })
})

test('the strict provider refuses each kind of fault', () => {
  const user = { role: 'user', content: 'go' }
  const call = { id: 'a', function: { name: 'echo', arguments: '{}' } }
  const reply = { role: 'assistant', reasoning_content: 'thinking of 1', tool_calls: [call] }
  const result = { role: 'tool', tool_call_id: 'a', content: 'ok' }
  const refusal = (...messages) => refusalOf({ messages }, 100)
  expect(refusal(user, reply, result)).toBeUndefined()
  expect(refusal(user, reply, user)).toMatch(/pairing/)
  expect(refusal(user, result)).toMatch(/pairing/)
  expect(refusal(user, { role: 'system', content: 'x' })).toMatch(/role/)
  expect(refusal(user, { role: 'assistant', content: '' }, user)).toMatch(/empty/)
  expect(refusal(user, { ...reply, reasoning_content: '' }, result)).toMatch(/reasoning/)
  expect(
    refusal(
      user,
      { ...reply, tool_calls: [{ ...call, function: { name: 'echo', arguments: '{' } }] },
      result,
    ),
  ).toMatch(/malformed/)
  expect(refusal({ ...user, content: '\ud800' })).toMatch(/surrogate/)
  expect(refusal({ ...user, content: 'x'.repeat(500) })).toMatch(/context length/)
})

test('the strict provider accepts every request, through cancels, crashes, steers, forks, compactions and broken replies', async () => {
  const seed = Number(process.env.SEED ?? 1)
  const model = randomFrom(seed)
  let calm = false
  const call = () =>
    model.pick(
      echo(model.text(70_000)),
      echo(model.text(3000)),
      { name: 'echo', arguments: model.pick('{"text":', '', '[1]') },
      { name: 'no.such tool', arguments: {} },
    )
  stack.model.script = strictly(8000, refusals, () => {
    const whole = {
      text: model.text(4000),
      calls: Array.from({ length: model.pick(0, 1, 1, 3) }, call),
    }
    const slow = () => ({ ...whole, hold: new Promise((resolve) => setTimeout(resolve, 50)) })
    const broken = model.pick(
      { ...whole, cut: true },
      { ...whole, finish: 'length' },
      { finish: 'length' },
      { text: ' ' },
      { status: 500 },
    )
    return calm
      ? { text: 'Done.' }
      : model.below(4) === 0
        ? broken
        : model.pick(() => whole, slow)()
  })

  const sessions: string[] = []
  const finish = async (session: string) => (await api.run('finish', { session })).reason
  let crashes = Promise.resolve()
  async function user(lane: number) {
    const { pick, text } = randomFrom(seed * 100 + lane)
    let session = await chat('small', 0, 0)
    sessions.push(session)
    const post = (path: string, body = {}) =>
      api.ok('POST', `/v1/sessions/${session}/${path}`, body)
    for (let round = 0; round < Number(process.env.ROUNDS ?? 6); round++) {
      const { id } = await api.start(text(40_000), { session })
      if (lane === 0 && round % 6 === 2) {
        crashes = stack
          .replica('agent-loop')
          .kill()
          .then(() => stack.start(VOLATILE))
          .then()
      }
      await pick(
        () => post('cancel'),
        () => post('compact'),
        () => post('messages', { content: text(9000), mode: pick('steer', 'inject') }),
      )()
      await api.outcome(id)
      const at = (await api.events(session, 'turn/end')).at(-1)?.seq
      if (!at || lane === 0 || pick(true, true, false)) continue
      session = (await post('fork', { at })).id
      sessions.push(session)
    }
  }
  await Promise.all(Array.from({ length: 6 }, (_, lane) => user(lane)))
  await crashes
  calm = true
  expect(new Set(await Promise.all(sessions.map(finish)))).toEqual(new Set(['completed']))
  expect(refusals).toEqual([])
  const events = (await Promise.all(sessions.map((session) => api.events(session)))).flat()
  expect([...new Set(events.map(({ type }) => type))]).toEqual(
    expect.arrayContaining([
      'session/forked',
      'compaction/summarised',
      'compaction/applied',
      'assistant/attempt',
      'inbox/added',
      'cancel/requested',
    ]),
  )
})
