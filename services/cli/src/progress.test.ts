import { PassThrough } from 'node:stream'
import { expect, it } from 'vitest'
import { Progress } from './progress.ts'

function shown(...items: [type: string, data: object][]): string {
  const screen = new PassThrough({ encoding: 'utf8' })
  const progress = new Progress({ text: screen, notes: screen })
  for (const [type, data] of [['step/start', { step: 1 }], ...items])
    progress.apply({ type, data } as never)
  return screen.read()
}

const delta = (text: string): [string, object] => [
  'agent/assistant-stream',
  { turn: 1, step: 1, attempt: 1, text, reasoning: '', offset: { text: 0, reasoning: 0 } },
]

it('says that the text of a failed attempt does not count', () => {
  const failure = { attempt: 1, error: { message: 'cut' }, retryAt: 1 }
  expect(
    shown(
      delta('Half'),
      ['assistant/attempt', failure],
      ['assistant/message', { text: 'Whole', toolCalls: [] }],
    ),
  ).toBe(
    'Half\n! The model failed: cut. What it had written does not count. Trying again.\nWhole\n',
  )
})

it('lets nothing from a model steer the terminal, and keeps a call to one line', () => {
  const toolCalls = [{ callId: 'a', arguments: JSON.stringify({ command: 'ls\n\x1b[2Jpwd' }) }]
  const reply = { text: 'Hi\x1b[2J\r\x07', toolCalls }
  expect(
    shown(
      delta('Hi\x1b'),
      ['assistant/message', reply],
      ['tool/call', { callId: 'a', name: 'bash' }],
    ),
  ).toBe('Hi[2J\n→ bash ls pwd\n')
})
