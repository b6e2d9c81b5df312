import { HttpAgent } from '@ag-ui/client'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { cutOnce } from '../../test/fixture/interruptions.ts'
import { obey, play } from '../../test/fixture/model.ts'
import {
  API_KEY,
  CAREFUL_AGENT,
  type Stack,
  startStack,
  TEST_TOOLS,
} from '../../test/fixture/stack.ts'

let stack: Stack
let url: string

beforeAll(async () => {
  stack = await startStack({ patch: [TEST_TOOLS, CAREFUL_AGENT] })
  url = stack.api.url
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(() => stack?.stop())

describe("AG-UI's client", () => {
  const connect = (name: string, content: string) =>
    new HttpAgent({
      url: `${url}/v1/ag-ui/${name}`,
      headers: { authorization: `Bearer ${API_KEY}` },
      initialMessages: [{ id: 'm1', role: 'user', content }],
    })

  test('gets reasoning and tool calls, and an approval as an interrupt', async () => {
    stack.model.script = ({ results }) =>
      results.length > 0
        ? 'Done.'
        : { reasoning: 'Hmm.', calls: [{ name: 'effect', arguments: { text: 'ag-ui' } }] }
    const agent = connect('careful', 'act')
    await agent.runAgent()
    expect(agent.pendingInterrupts).toMatchObject([{ reason: 'tool_call' }])
    expect(stack.effects()).not.toContain('ag-ui')
    await agent.runAgent({
      resume: [
        {
          interruptId: agent.pendingInterrupts[0].id,
          status: 'resolved',
          payload: { approved: true },
        },
      ],
    })
    expect(agent.messages).toMatchObject([
      { role: 'user' },
      { role: 'reasoning', content: 'Hmm.' },
      {
        role: 'assistant',
        toolCalls: [{ function: { name: 'effect', arguments: '{"text":"ag-ui"}' } }],
      },
      { role: 'tool', content: 'ag-ui' },
      { role: 'assistant', content: 'Done.' },
    ])

    stack.model.script = obey
    agent.addMessage({ id: 'm2', role: 'user', content: 'thanks' })
    expect((await agent.runAgent()).newMessages).toMatchObject([{ content: 'You said: thanks' }])
  })

  test("gets a subagent's approval as an interrupt too", async () => {
    const agent = connect(
      'careful',
      play(['subagent', { description: 'act', prompt: play(['effect', { text: 'delegated' }]) }]),
    )
    await agent.runAgent()
    await agent.runAgent({
      resume: [
        {
          interruptId: agent.pendingInterrupts[0].id,
          status: 'resolved',
          payload: { approved: true },
        },
      ],
    })
    expect(agent.messages.at(-1)?.content).toContain('delegated')
    expect(stack.effects()).toContain('delegated')
  })

  test('drops the text of an attempt that failed', async () => {
    const seen = Promise.withResolvers<void>()
    cutOnce(stack, seen.promise, 'final')
    const agent = connect('default', 'write')
    await agent.runAgent({}, { onTextMessageContentEvent: () => seen.resolve() })
    expect(agent.messages.map(({ content }) => content)).toEqual(['write', 'final'])
  })
})
