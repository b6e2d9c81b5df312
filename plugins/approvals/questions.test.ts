import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  const agent = (id: string, expireSeconds: number) => ({
    id,
    name: 'drover-harness/agent',
    config: { approvals: { expireSeconds } },
  })
  stack = await startStack({ patch: [{ insert: [agent('hasty', 0.2), agent('patient', 3600)] }] })
})
afterAll(() => stack?.stop())

const pending = (kind: string, session: string) =>
  until(kind, async () => (await stack.api.ok('GET', `/v1/${kind}?session=${session}`)).items[0])

const questions = [
  {
    question: 'Which colours?',
    options: [{ label: 'red' }, { label: 'blue' }],
    multi_select: true,
  },
  { question: 'Why?' },
]

describe('a question', () => {
  test('stops waiting when its turn is cancelled', async () => {
    const run = await stack.api.start(play(['ask_user_question', { questions }]))
    const { id } = await pending('questions', run.session)
    await stack.api.ok('POST', `/v1/sessions/${run.session}/cancel`)
    expect((await stack.api.outcome(run.id)).reason).toBe('cancelled')
    expect(
      (await stack.api.send('POST', `/v1/questions/${id}`, { answers: ['red', null] })).body.code,
    ).toBe('CONFLICT')
  })

  test("expires when its agent's approvals do", async () => {
    const { text } = await stack.api.run(play(['ask_user_question', { questions }]), {
      agent: 'hasty',
    })
    expect(text).toContain('Nobody answered')
  })

  test('expires by a job in the format that earlier releases stored', async () => {
    const run = await stack.api.start(play(['ask_user_question', { questions }]), {
      agent: 'patient',
    })
    const { callId } = (await stack.api.event(run.session, 'tool/parked')).data
    const due = await stack.query(
      "update jobs set due = now() where kind = 'question-expiry' and payload = $1 returning id",
      [JSON.stringify(callId)],
    )
    expect(due).toHaveLength(1)
    expect((await stack.api.outcome(run.id)).text).toContain('Nobody answered')
  })
})
