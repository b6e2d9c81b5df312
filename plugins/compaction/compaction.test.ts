import { describe, expect, test } from 'vitest'
import { obey, play } from '../../test/fixture/model.ts'
import {
  api,
  chat,
  data,
  echo,
  lastBody,
  refusals,
  script,
  stack,
  useStack,
} from '../../test/sessions/deployment.ts'
import { marathon } from '../../test/sessions/marathon.ts'
import { isSummary, strictly } from '../../test/sessions/strict-provider.ts'

useStack([
  ['api', 'session-store', 'tool-executor'],
  ['agent-loop', 'llm-gateway'],
])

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

async function compactWith(...summaries: object[]) {
  stack.model.script = (request) =>
    request.prompt.startsWith('<transcript>') ? summaries.shift() : obey(request)
  const { session } = await stack.api.run('The password is swordfish.')
  await stack.api.run(`Remember it. ${'Really. '.repeat(20)}`, { session })
  await stack.api.ok('POST', `/v1/sessions/${session}/compact`, {})
  const { summary } = (await stack.api.event(session, 'compaction/applied')).data
  return {
    summary,
    errors: (await stack.api.events(session, 'compaction/summarised')).map(
      ({ data }) => data.error?.code,
    ),
  }
}
const CUT = { text: 'The user wan', finish: 'length' }

test('a summary that is cut off has failed, and is asked for again', async () => {
  expect(await compactWith(CUT, { text: 'Whole.' })).toEqual({
    summary: 'Whole.',
    errors: ['MAX_TOKENS', undefined],
  })
})

test.each([
  ['cut off', [CUT, CUT, CUT], Array(3).fill('MAX_TOKENS')],
  ['filtered', [{ ...CUT, finish: 'content_filter' }], ['CONTENT_FILTER']],
])('the transcript stands in when every summary is %s', async (_, summaries, errors) => {
  expect(await compactWith(...summaries)).toEqual({
    summary: expect.stringContaining('swordfish'),
    errors,
  })
})
