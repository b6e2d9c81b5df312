import { Chat } from '@ai-sdk/react'
import {
  type ChatInit,
  DefaultChatTransport,
  isToolUIPart,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  lastAssistantMessageIsCompleteWithToolCalls,
  type UIMessage,
  validateUIMessages,
} from 'ai'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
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

beforeAll(async () => {
  stack = await startStack({ patch: [TEST_TOOLS, CAREFUL_AGENT] })
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(() => stack?.stop())

type Options = ChatInit<UIMessage> & { user?: string; key?: string; body?: object }

/** What `useChat` runs on. Its browser has the tool `locate`, and `located` lists the calls. */
function open({ user = 'alice', key = API_KEY, body, ...options }: Options = {}) {
  const located: unknown[] = []
  const chat: Chat<UIMessage> = new Chat({
    transport: new DefaultChatTransport({
      api: `${stack.api.url}/v1/ai-sdk/careful`,
      headers: { authorization: `Bearer ${key}`, 'drover-user': user },
      body: { tools: [{ name: 'locate' }], ...body },
    }),
    onToolCall({ toolCall: { toolName, toolCallId, input } }) {
      const output = toolName === 'locate' ? { city: 'Oslo' } : ['Blue']
      located.push(input)
      void chat.addToolOutput({ tool: toolName, toolCallId, output })
    },
    sendAutomaticallyWhen: (chat) =>
      lastAssistantMessageIsCompleteWithToolCalls(chat) ||
      lastAssistantMessageIsCompleteWithApprovalResponses(chat),
    ...options,
  })
  return Object.assign(chat, { located })
}

const reload = ({ id, messages }: Chat<UIMessage>) =>
  open({ id, messages: structuredClone(messages) })
const textOf = ({ parts }: UIMessage) =>
  parts.map((part) => (part.type === 'text' ? part.text : '')).join('')
const texts = (chat: Chat<UIMessage>) => chat.messages.map(textOf)
const toolsOf = (chat: Chat<UIMessage>) => chat.lastMessage!.parts.filter(isToolUIPart)
const seenByModel = () =>
  stack.model.requests
    .at(-1)!
    .body.messages.filter(({ role }) => role === 'user' || role === 'assistant')
    .map(({ content }) => content)

async function settled(chat: Chat<UIMessage>, answer: unknown) {
  await expect
    .poll(() => [chat.status, chat.error?.message, texts(chat).at(-1)])
    .toEqual(['ready', undefined, answer])
  await validateUIMessages({ messages: chat.messages })
}

function decide(chat: Chat<UIMessage>, approved: boolean, reason?: string) {
  const { approval } = toolsOf(chat).find(({ state }) => state === 'approval-requested')!
  return chat.addToolApprovalResponse({ id: approval!.id, approved, reason })
}

/** Starts an answer that stops after "Half", until the returned function is called. */
async function halfAnswered(chat: Chat<UIMessage>) {
  const rest = Promise.withResolvers<string>()
  stack.model.script = () => ({ text: 'Half', hold: rest.promise })
  void chat.sendMessage({ text: 'long' })
  await expect.poll(() => texts(chat).at(-1)).toBe('Half')
  stack.model.script = obey
  return () => rest.resolve(' and half')
}

test('an answer has reasoning, tool parts and text, and each user has their own chat', async () => {
  stack.model.script = ({ results }) =>
    results.length > 0
      ? 'Done.'
      : { reasoning: 'Hmm.', calls: [{ name: 'echo', arguments: { text: '{"a":1}' } }] }
  const chat = open({ id: 'same' })
  await chat.sendMessage({ text: 'one' })
  await settled(chat, 'Done.')
  expect(chat.lastMessage!.parts).toMatchObject([
    { type: 'step-start' },
    { type: 'reasoning', text: 'Hmm.', state: 'done' },
    { type: 'tool-echo', state: 'output-available', input: { text: '{"a":1}' }, output: { a: 1 } },
    { type: 'step-start' },
    { type: 'text', text: 'Done.', state: 'done' },
  ])
  expect(chat.located).toEqual([])

  stack.model.script = obey
  await chat.sendMessage({ text: 'two' })
  expect(seenByModel().filter(Boolean)).toEqual(['one', 'Done.', 'two'])

  const bobs = open({ id: 'same', user: 'bob' })
  await bobs.resumeStream()
  await bobs.sendMessage({ text: 'three' })
  expect([texts(bobs), seenByModel()]).toEqual([['three', 'You said: three'], ['three']])
})

test("the browser's tools and an approval share a step, and a replay runs none again", async () => {
  const chat = open()
  await chat.sendMessage({
    text: play(
      [
        ['locate', { n: 1 }],
        ['effect', { text: 'shared step' }],
      ],
      ['locate', { n: 2 }],
    ),
  })
  await expect
    .poll(() => [
      chat.status,
      ...toolsOf(chat)
        .map(({ state }) => state)
        .sort(),
    ])
    .toEqual(['ready', 'approval-requested', 'output-available'])
  expect(stack.effects()).not.toContain('shared step')

  const again = reload(chat)
  await again.resumeStream()
  await decide(again, true)
  const answer = '{"city":"Oslo"}\nshared step\n{"city":"Oslo"}'
  await settled(again, answer)
  expect([...chat.located, ...again.located]).toEqual([{ n: 1 }, { n: 2 }])

  const later = reload(again)
  await later.resumeStream()
  await settled(later, answer)
  expect([later.messages.length, toolsOf(later).length, later.located]).toEqual([2, 3, []])
  expect(stack.effects().filter((line) => line === 'shared step')).toHaveLength(1)
})

test('a denial reaches the model, and deciding needs the scope approve', async () => {
  const scopes = ['read', 'run']
  const { key } = await stack.api.ok('POST', '/v1/keys', { name: 'weak', scopes })
  const weak = open({ key })
  await weak.sendMessage({ text: play(['effect', { text: 'denied' }]) })
  const chat = reload(weak)
  await decide(weak, true)
  await expect.poll(() => weak.error?.message).toMatch(/FORBIDDEN/)

  await decide(chat, false, 'Not today')
  await settled(chat, expect.stringContaining('Not today'))
  expect(toolsOf(chat)).toMatchObject([{ state: 'output-denied' }])
  expect(stack.effects()).not.toContain('denied')
})

test("a subagent's approval and the agent's question are answered in the chat", async () => {
  const task = { description: 'act', prompt: play(['effect', { text: 'delegated' }]) }
  const ask = { questions: [{ question: 'Which colour?' }] }
  const chat = open()
  await chat.sendMessage({ text: play(['subagent', task], ['ask_user_question', ask]) })
  expect(toolsOf(chat).at(-1)).toMatchObject({ type: 'tool-effect', input: { text: 'delegated' } })
  await decide(chat, true)
  await chat.sendMessage()
  await settled(chat, expect.stringMatching(/delegated.*Blue/s))
  expect(chat.located).toEqual([ask])
})

test('a reload in mid-reply, or after the end, shows the answer once', async () => {
  const chat = open()
  const finish = await halfAnswered(chat)
  await chat.stop()
  const [during, after] = [reload(chat), reload(chat)]
  const resumed = during.resumeStream()
  await expect.poll(() => during.status).toBe('streaming')
  finish()
  await resumed
  await after.resumeStream()
  for (const each of [during, after]) expect(texts(each)).toEqual(['long', 'Half and half'])
})

test('the stop route cancels a turn, and so does the next message', async () => {
  const chat = open()
  await halfAnswered(chat)
  await stack.api.as('alice').ok('POST', `/v1/ai-sdk/careful/${chat.id}/stop`)
  await settled(chat, 'Half')

  await halfAnswered(chat)
  await chat.stop()
  await chat.sendMessage({ text: 'next' })
  await settled(chat, 'You said: next')
  expect(seenByModel()).toEqual(['long', 'Half', 'long', 'Half', 'next'])
})

test('after a regenerate or an edit the model sees what the user sees', async () => {
  const chat = open()
  const first = play(['parallel_effect', { text: 'only once' }])
  await chat.sendMessage({ text: first })
  await chat.sendMessage({ text: 'tpyo' })
  stack.model.script = () => 'Another.'
  await chat.regenerate()
  expect(seenByModel().filter(Boolean)).toEqual([first, 'only once', 'tpyo'])
  expect(texts(chat)).toEqual([first, 'only once', 'tpyo', 'Another.'])

  stack.model.script = obey
  await chat.sendMessage({ text: 'typo', messageId: chat.messages[2]!.id })
  expect(seenByModel().filter(Boolean)).toEqual([first, 'only once', 'typo'])
  const again = reload(chat)
  await again.resumeStream()
  expect(texts(again)).toEqual([first, 'only once', 'typo', 'You said: typo'])
  expect(stack.effects().filter((line) => line === 'only once')).toHaveLength(1)
})

test('a retried reply replaces its draft, and a failed turn is an error', async () => {
  const chat = open()
  cutOnce(stack, expect.poll(() => texts(chat).at(-1)).toBe('draft'), 'final')
  await chat.sendMessage({ text: 'write' })
  await settled(chat, 'final')

  stack.model.script = () => ({ status: 400, error: { message: 'no such model' } })
  await chat.sendMessage({ text: 'again' })
  expect(chat.error?.message).toMatch(/no such model/)
  stack.model.script = obey
  await chat.regenerate()
  await settled(chat, 'You said: again')
})

test('attachments reach the model, and one that is refused does not block the chat', async () => {
  const file = (filename: string, mediaType: string, text: string) =>
    ({ type: 'file', filename, mediaType, url: `data:${mediaType};base64,${btoa(text)}` }) as const
  const pixel = atob(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  )
  const chat = open({ body: { system: 'Be brief.', tools: { locate: { parameters: {} } } } })
  await chat.sendMessage({ files: [file('a.zip', 'application/zip', '\x03\0\0\0\x01')] })
  expect(chat.error?.message).toMatch(/a\.zip.* is not text/)

  const files = [file('a.png', 'image/png', pixel), file('a.csv', 'text/csv', 'x,y')]
  await chat.sendMessage({ text: 'look', files })
  await settled(chat, expect.stringMatching(/<file name="a.csv">\nx,y\n<\/file>\s*look/))
  const request = JSON.stringify(stack.model.requests.at(-1)!.body)
  for (const text of ['data:image/png', 'Be brief.', '"locate"']) expect(request).toContain(text)
})
