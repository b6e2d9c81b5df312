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

  const tools = [{ name: 'locate', description: 'Finds someone', parameters: { type: 'object' } }]
  const callsOf = ({ messages }: HttpAgent) =>
    messages.flatMap((message) => (message.role === 'assistant' && message.toolCalls) || [])
  /** The conversation in the model's latest request. */
  const modelSaw = () =>
    stack.model.requests
      .at(-1)!
      .body.messages.slice(1)
      .map(({ content }) => content)
  async function say(agent: HttpAgent, content: string) {
    agent.addMessage({ id: crypto.randomUUID(), role: 'user', content })
    await agent.runAgent()
  }

  test('runs its front-end tools, each once it has been cleared', async () => {
    const agent = connect(
      'careful',
      play([
        ['locate', { who: 'Ann' }],
        ['effect', { text: 'between' }],
        ['locate', { who: 'Bo' }],
      ]),
    )
    const answerLast = (content: string) =>
      agent.addMessage({
        id: content,
        role: 'tool',
        toolCallId: callsOf(agent).at(-1)!.id,
        content,
      })
    await agent.runAgent({ tools })
    expect(callsOf(agent)).toMatchObject([
      { function: { name: 'locate', arguments: '{"who":"Ann"}' } },
    ])
    answerLast('here')
    await agent.runAgent({ tools })
    const [{ id: interruptId }] = agent.pendingInterrupts
    await agent.runAgent({
      tools,
      resume: [{ interruptId, status: 'resolved', payload: { approved: true } }],
    })
    answerLast('there')
    await agent.runAgent({ tools })
    expect(callsOf(agent).map((call) => call.function.name)).toEqual(['locate', 'effect', 'locate'])
    expect(agent.messages.filter(({ role }) => role === 'tool')).toHaveLength(3)
    expect(agent.messages.at(-1)?.content).toBe('here\nbetween\nthere')
  })

  test('gives its context to the model, and its forwardedProps to tools', async () => {
    const agent = connect('default', 'Hi')
    await agent.runAgent({
      context: [{ description: 'page', value: '/cart' }],
      forwardedProps: { plan: 'pro' },
    })
    expect(stack.model.requests.at(-1)?.prompt).toContain('page: /cart')
    const { data } = await stack.api.event(agent.threadId, 'turn/start')
    expect(data.metadata).toEqual({ forwardedProps: { plan: 'pro' } })
  })

  test('moves on from a call that it has not answered', async () => {
    const agent = connect('default', play(['locate']))
    await agent.runAgent({ tools })
    await say(agent, 'never mind')
    expect(agent.messages.at(-1)?.content).toBe('You said: never mind')
    expect(await stack.api.events(agent.threadId, 'turn/end')).toMatchObject([
      { data: { reason: 'cancelled' } },
      { data: { reason: 'completed' } },
    ])
  })

  test('edits and regenerates in a fork, and no earlier tool runs again', async () => {
    const first = play(['effect', { text: 'once' }])
    const agent = connect('default', first)
    await agent.runAgent()
    await say(agent, 'old')
    const start = [first, '', 'once', 'once']
    const drop = (count: number) => agent.setMessages(agent.messages.slice(0, -count))

    drop(2)
    await say(agent, 'new')
    expect(modelSaw()).toEqual([...start, 'new'])
    drop(1)
    stack.model.script = () => 'another'
    await agent.runAgent()
    expect(modelSaw()).toEqual([...start, 'new'])
    await say(agent, 'next')
    expect(modelSaw()).toEqual([...start, 'new', 'another', 'next'])

    agent.setMessages([
      ...agent.messages.slice(0, -1),
      { id: 'a', role: 'assistant', content: 'by hand' },
    ])
    await say(agent, 'last')
    expect(modelSaw()).toEqual([
      ...start,
      'new',
      'another',
      expect.stringMatching(/next.*by hand.*last$/s),
    ])
    drop(agent.messages.length)
    await say(agent, 'afresh')
    expect(modelSaw()).toEqual(['afresh'])
    expect(stack.effects().filter((text) => text === 'once')).toHaveLength(1)
    expect(await stack.api.events(agent.threadId, 'turn/end')).toHaveLength(2)
  })

  test('edits as an end user too', async () => {
    const agent = connect('default', 'first')
    agent.headers['drover-user'] = 'ann'
    await agent.runAgent()
    agent.setMessages([])
    await say(agent, 'edited')
    await say(agent, 'next')
    expect(modelSaw()).toEqual(['edited', 'You said: edited', 'next'])
  })

  test('may resend its history after an error', async () => {
    const agent = connect('default', 'one')
    const fail = async () => {
      stack.model.script = (request) =>
        request.prompt.startsWith('play') && request.results.length === 0
          ? obey(request)
          : { status: 401 }
      await agent.runAgent().catch(() => {})
      stack.model.script = obey
    }
    await fail()
    await agent.runAgent()
    expect(modelSaw()).toEqual(['one'])

    const task = play(['effect', { text: 'before the error' }])
    agent.addMessage({ id: 'm2', role: 'user', content: task })
    await fail()
    await agent.runAgent()
    expect(modelSaw()).toEqual([
      'one',
      'You said: one',
      task,
      '',
      'before the error',
      expect.stringContaining('Go on'),
    ])
    await say(agent, 'three')
    expect(modelSaw().slice(4)).toEqual([
      'before the error',
      expect.any(String),
      expect.any(String),
      'three',
    ])
    expect(stack.effects().filter((text) => text === 'before the error')).toHaveLength(1)
  })

  test('gets the same answer when it repeats a run', async () => {
    const agent = connect('default', 'only once')
    const asked = [...agent.messages]
    await agent.runAgent({ runId: 'same' })
    agent.setMessages(asked)
    await agent.runAgent({ runId: 'same' })
    expect(agent.messages.map(({ content }) => content)).toEqual([
      'only once',
      'You said: only once',
    ])
    expect(stack.model.requests.filter(({ prompt }) => prompt === 'only once')).toHaveLength(1)
  })

  test('drops the text of an attempt that failed', async () => {
    const seen = Promise.withResolvers<void>()
    cutOnce(stack, seen.promise, 'final')
    const agent = connect('default', 'write')
    await agent.runAgent({}, { onTextMessageContentEvent: () => seen.resolve() })
    expect(agent.messages.map(({ content }) => content)).toEqual(['write', 'final'])
  })
})
