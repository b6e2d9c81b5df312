import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TurnReport } from '@drover/contracts/reruns'
import { afterAll, expect, test } from 'vitest'
import { checksFor, runChecks } from './checks.ts'
import { junitReport } from './file-reports.ts'
import { type Attempt, findingsOf, type TurnResult, verdictOf } from './results.ts'
import { Spending } from './spending.ts'
import { readSuite } from './suite.ts'
import { exitCodeOf, summarise } from './summary.ts'
import { textReport } from './text-report.ts'

const dir = mkdtempSync(join(tmpdir(), 'checks-'))
const file = join(dir, 'checks.yml')
afterAll(() => rmSync(dir, { recursive: true }))

function suiteOf(text: string) {
  writeFileSync(file, text)
  return readSuite(file)
}

const costing = (cost?: number) => ({ inputTokens: 10, outputTokens: 2, cost })

const PLAY: TurnReport = {
  reason: 'completed',
  text: '{"Refund": 12, "to": "Zoe\u0308"}',
  calls: [
    { name: 'find', arguments: '{"order": {"id": 12345678901234567890, "shop": "a"}, "n": 2}' },
    { name: 'refund', arguments: '{broken' },
  ],
  steps: 3,
  usage: costing(0.02),
  ms: 5,
}

const judge = () => Promise.reject(new Error('no rubric here'))

test.each([
  ['called: find', 'passed'],
  ['called: fin', 'failed'],
  ['{ called: find, with: { order: { shop: a }, n: 2 } }', 'passed'],
  ['{ called: find, with: { n: "2" } }', 'failed'],
  ['{ called: find, with: { order: { id: 12345678901234567890 } } }', 'passed'],
  ['{ called: find, with: { order: { id: 12345678901234567891 } } }', 'failed'],
  ['{ called: refund, with: { n: 2 } }', 'failed'],
  ['{ called: find, before: refund }', 'passed'],
  ['{ called: refund, before: find }', 'failed'],
  ['notCalled: Refund', 'failed'],
  ['{ notCalled: find, with: { n: 3 } }', 'passed'],
  ['matches: refund.*\\d+', 'passed'],
  ['matches: a\\-b', 'failed'],
  ['notMatches: zoë', 'failed'],
  ['schema: { required: [Refund] }', 'passed'],
  ['schema: { properties: { Refund: { maximum: 10 } } }', 'failed'],
  ['maxSteps: 3', 'passed'],
  ['maxSteps: 2', 'failed'],
  ['maxCost: 0.02', 'passed'],
  ['maxCost: 0.019', 'failed'],
])('%s has %s', async (check, status) => {
  const { checks } = suiteOf(`checks:\n  - ${check}`)
  expect(await runChecks(checks, PLAY, { judge })).toMatchObject([{ status, line: 2 }])
})

test('a cost that is unknown does not pass a limit', async () => {
  const { checks } = suiteOf('checks: [maxCost: 1]')
  expect(await runChecks(checks, { ...PLAY, usage: costing() }, { judge })).toMatchObject([
    { status: 'error' },
  ])
})

test('`when` picks turns by their recording', () => {
  const whens = [
    'turn: 2',
    'turn: 1',
    'prompt: ^refund',
    'prompt: x',
    'recorded: find',
    'recorded: x',
  ]
  const { checks } = suiteOf(
    `checks:\n${whens.map((when) => `- { maxSteps: 1, when: { ${when} } }`).join('\n')}`,
  )
  const picked = checksFor(checks, { turn: 2, prompt: 'Refund it', old: PLAY })
  expect(picked.map(({ line }) => line)).toEqual([2, 4, 6])
})

test.each(['\n', '\r\n', '\r'])('each wrong check is named by its line, with %j', (newline) => {
  const lines = [
    '\ufeff# A comment',
    'checks:',
    '  - caled: find',
    '  - matches: "("',
    '',
    '  - called: find',
    '  - called: find',
    '    maxSteps: 2',
    '  - schema: { type: thing }',
    '  - { called: find, befor: refund }',
    '  -',
  ]
  const { checks, problems } = suiteOf(lines.join(newline))
  expect(checks).toEqual([{ called: 'find', name: 'called find', line: 6 }])
  expect(problems.map((problem) => problem.slice(file.length))).toEqual([
    expect.stringMatching(/^: line 3: a check needs one of these keys: called, /),
    expect.stringMatching(/^: line 4: matches: Invalid regular expression/),
    ': line 7: "called" and "maxSteps" are two checks. Start each with "- "',
    expect.stringMatching(/^: line 9: schema: is not a valid JSON Schema/),
    ': line 10: Unrecognized key: "befor"',
    expect.stringMatching(/^: line 11: a check needs/),
  ])
})

test.each([
  ['', 'it must have the key "checks"'],
  ['- called: find', 'it must have the key "checks"'],
  ['checks: []', 'line 1: checks: must not be empty'],
  ['checks: [maxSteps: 1]\njudge: gpt', 'line 2: judge: must be written provider/model'],
  ['checks:\n  - called: a\n - called: b', 'at line 3'],
])('the file %j is refused', (text, message) => {
  expect(() => suiteOf(text)).toThrow(message)
})

function turnOf(...attempts: Partial<Attempt>[]): TurnResult {
  const old = { ...PLAY, checks: [] }
  const repeats = attempts.map(
    (part): Attempt => ({ ...old, rerun: 'r', verdict: 'same', ...part }),
  )
  return { turn: 1, prompt: 'Refund it', old, new: repeats }
}

function reportOf(turns: TurnResult[], suite = { checks: [], problems: [] }, source = 's') {
  const results = () => [{ source, turns, spent: costing(1) }]
  const options = { repeat: 1, failOn: 'diverged', spent: costing(1) } as const
  return { summary: summarise(results(), suite, options), failOn: options.failOn, results }
}

test('a turn has changed only if no repeat matches the recording', () => {
  const [same, changed] = [{}, { verdict: 'changed', text: 'Other' }] as const
  expect([verdictOf(turnOf(changed, same)), findingsOf(turnOf(changed, same), 'changed')]).toEqual([
    'same',
    [],
  ])
  expect(findingsOf(turnOf(changed, changed), 'changed')).toHaveLength(1)
})

test('an eval that tested nothing, or whose model failed, does not pass', () => {
  const error = { code: 'SERVER', message: 'down' }
  const unused = suiteOf('checks: [{ maxSteps: 1, when: { turn: 9 } }]')
  const codes = [
    reportOf([turnOf({})]),
    reportOf([turnOf({ verdict: 'diverged' })]),
    reportOf([turnOf({ verdict: 'changed', reason: 'max-tokens' })]),
    reportOf([turnOf({ verdict: 'changed', reason: 'error', error })]),
    reportOf([]),
    reportOf([turnOf({})], unused),
  ].map(({ summary }) => exitCodeOf(summary))
  expect(codes).toEqual([0, 1, 1, 2, 2, 2])
})

test('text stays text in XML and on a terminal', () => {
  const text = '"><x a="&amp;]]>\0\ud800\x1b[2J\nFAILED'
  const checks = [{ name: text, line: 1, status: 'failed' as const, detail: text }]
  const report = reportOf([turnOf({ text, checks })], undefined, text)
  const xml = [...junitReport(report)].join('')
  expect(xml.match(/<[\w?]+/g)?.join('')).toBe('<?xml<testsuites<testsuite<testcase<failure<system')
  expect(xml).toContain('classname="&#34;&#62;&#60;x a=&#34;&#38;amp;]]&#62;���[2J&#10;FAILED"')
  const printed = [...textReport(report)].join('')
  expect(printed).not.toMatch(/[^\P{Cc}\n]/u)
  expect(printed.match(/^FAILED/gm)).toHaveLength(1)
})

test('under a cost limit, sessions start only while the most expensive so far would fit', () => {
  const spending = new Spending(10)
  const first = spending.open()
  expect(spending.hasRoom).toBe(false)
  first.usage = costing(3)
  spending.settle(first)
  const second = spending.open()
  expect(spending.hasRoom).toBe(true)
  spending.open()
  expect([spending.hasRoom, spending.refusal]).toEqual([false, undefined])
  second.usage = costing(7)
  expect(spending.refusal).toContain('$10')
  second.usage = costing()
  expect(spending.refusal).toContain('price is unknown')
})
