import { expect, test } from 'vitest'
import { appendCall, checkFiles } from './files.ts'

/** Two sessions that have each appended a line to one workspace. */
function healthy() {
  const logOf = (session: string, content: string) => {
    const [name, input] = appendCall(session, 0)
    const toolCalls = [{ callId: 'c', name, arguments: JSON.stringify(input) }]
    return [
      { session, seq: 1, type: 'assistant/message', data: { toolCalls } },
      { session, seq: 2, type: 'tool/result', data: { callId: 'c', isError: false, content } },
    ]
  }
  return {
    logs: new Map([
      ['a', logOf('a', 'a\n')],
      ['b', logOf('b', 'a\nb\n')],
    ]),
    sessions: ['a', 'b'],
    text: 'a\nb\n',
    uploads: [{ path: 'up', intact: true }],
  }
}

type Evidence = ReturnType<typeof healthy>
const messagesOf = (evidence: Evidence) =>
  checkFiles(evidence.logs, evidence).map(({ message }) => message)
const resultOfB = ({ logs }: Evidence) => logs.get('b')![1]!.data

test('files that match their log pass', () => {
  expect(messagesOf(healthy())).toEqual([])
})

test.each<[string, (evidence: Evidence) => unknown, string]>([
  ['a lost change', (e) => (e.text = 'a\n'), 'b is in the file 0 times'],
  ['a repeated change', (e) => (e.text = 'a\nb\nb\n'), 'b is in the file 2 times'],
  ['a change with no call', (e) => (e.text += 'c\n'), 'no call in the log wrote c'],
  [
    'a command on a stale copy',
    (e) => (resultOfB(e).content = 'b\n'),
    'b saw a file that was not the last committed one',
  ],
  [
    'a command that was not run again',
    (e) => Object.assign(resultOfB(e), { isError: true, content: 'TOOL_OUTCOME_UNKNOWN' }),
    'b ended with TOOL_OUTCOME_UNKNOWN',
  ],
  [
    'a lost upload',
    (e) => (e.uploads[0]!.intact = false),
    'the upload up was accepted, and is lost',
  ],
])('it catches %s', (_, plant, message) => {
  const evidence = healthy()
  plant(evidence)
  expect(messagesOf(evidence)).toEqual([message])
})
