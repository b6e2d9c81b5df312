import type { ChatMessage } from '@drover/plugin/http'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { History } from './api/history.ts'

const message = (role: 'user' | 'assistant' | 'system', text: string): ChatMessage => ({
  role,
  parts: [{ type: 'text', text }],
})

/** Conversations that end in a user's message. The text of message N is `[N]`. */
const conversations = fc
  .array(fc.constantFrom('user', 'assistant'), { maxLength: 12 })
  .map((roles) => ['user', ...roles, 'user'].map((role, at) => message(role as 'user', `[${at}]`)))
const check = (property: (messages: ChatMessage[], at: number) => void) =>
  fc.assert(
    fc.property(conversations, fc.nat(), (messages, n) =>
      property(messages, n % (messages.length - 1)),
    ),
    { seed: 1 },
  )

test('an edit keeps the keys of the messages before it, and no other', () =>
  check((messages, at) => {
    const edited = new History(messages.with(at, message(messages[at].role as 'user', 'edited')))
    const { earlierKeys, key } = new History(messages)
    const before = messages.slice(0, at).filter(({ role }) => role === 'user').length
    expect(edited.earlierKeys.filter((key) => earlierKeys.includes(key))).toEqual(
      earlierKeys.slice(0, before),
    )
    expect(edited.key).not.toBe(key)
  }))

test('a prompt has each message that the session lacks, once and in order', () =>
  check((messages, at) => {
    const sent = messages.findLastIndex(({ role }, index) => role === 'user' && index <= at)
    const next = messages.findIndex(({ role }, index) => role === 'user' && index > sent)
    const prompt = new History(messages).promptFor(new History(messages.slice(0, sent + 1)), [])
    expect(String(prompt).match(/\d+/g)?.map(Number)).toEqual([...messages.keys()].slice(next))
  }))

test('a system message is quoted only when it changes, and never forks a thread', () => {
  const chat = [message('user', 'a'), message('assistant', 'b'), message('user', 'c')]
  const first = new History([message('system', 'Monday'), chat[0]])
  const on = (day: string) => new History([message('system', day), ...chat])
  expect(on('Tuesday').earlierKeys).toEqual([first.key])
  expect(on('Monday').promptFor(first, [])).toBe('c')
  expect(on('Tuesday').promptFor(first, [])).toContain('Tuesday')
})
