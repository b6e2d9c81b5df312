import { expect, test } from 'vitest'
import { reportOf } from './report.ts'

const said = (text: string, ...tools: string[]) => ({
  text,
  toolCalls: tools.map((name) => ({ id: name, name, arguments: '{}' })),
})
const LONG = 'The cache is never cleared, so it grows. '.repeat(5)

test.each([
  ['a short answer', [said('I will count them now.', 'bash'), said('42')], '42'],
  [
    'a report before the todo list is ticked',
    [said('Looking.', 'read'), said('Line 7.', 'todo_write'), said('', 'todo_write'), said('Bye.')],
    'Line 7.\n\nBye.',
  ],
  [
    'a report before a clean-up',
    [said('Looking.', 'read'), said(LONG, 'bash'), said('Done.')],
    `${LONG}\n\nDone.`,
  ],
  ['a short report that is pointed to', [said('7.', 'bash'), said('As above.')], '7.\n\nAs above.'],
  ['a report that is repeated', [said(LONG, 'todo_write'), said(LONG)], LONG],
  ['a report after long musings', [said(LONG, 'bash'), said(`${LONG}Fixed.`)], `${LONG}Fixed.`],
  ['a report before an empty reply', [said('Line 7.', 'write'), said('\n')], 'Line 7.'],
  ['silence', [said('', 'bash'), said('')], ''],
])('the parent gets what matters of %s', (_, replies, report) => {
  expect(reportOf(replies)).toBe(report)
})
