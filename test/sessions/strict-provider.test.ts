import { expect, test } from 'vitest'
import { api, chat, echo, refusals, stack, useStack } from './deployment.ts'
import { randomFrom } from './random.ts'
import { refusalOf, strictly } from './strict-provider.ts'

const VOLATILE = ['agent-loop', 'llm-gateway'] as const
useStack([['api', 'session-store', 'tool-executor'], VOLATILE])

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
  async function user(index: number) {
    const { pick, text } = randomFrom(seed * 100 + index)
    let session = await chat('small', 0, 0)
    sessions.push(session)
    const post = (path: string, body = {}) =>
      api.ok('POST', `/v1/sessions/${session}/${path}`, body)
    for (let round = 0; round < Number(process.env.ROUNDS ?? 6); round++) {
      const { id } = await api.start(text(40_000), { session })
      if (index === 0 && round % 6 === 2) {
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
      if (!at || index === 0 || pick(true, true, false)) continue
      session = (await post('fork', { at })).id
      sessions.push(session)
    }
  }
  await Promise.all(Array.from({ length: 6 }, (_, index) => user(index)))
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
