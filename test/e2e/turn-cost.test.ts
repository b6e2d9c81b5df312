import { afterAll, beforeAll, expect, test } from 'vitest'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

/** Notes how many events each read gives, except the API's pages of a whole log. */
const METER = `import { appendFileSync } from 'node:fs'
  export const service = 'session-store'
  export const inject = ['persistence']
  export function apply({ persistence }) {
    const read = persistence.read
    persistence.read = async (session, options) => {
      const page = await read(session, options)
      appendFileSync('effects.log', session.id + ' ' + JSON.parse(page.json).length + '\\n')
      return page
    }
  }`
const TURNS = 40
/** A turn's own events, and those since the last request of the turn before. The session has over 300. */
const FEW = 40

let stack: Stack

beforeAll(async () => {
  const insert = [
    { id: 'meter', name: './meter.ts' },
    { id: 'careful', name: 'drover-harness/agent', config: { tools: { ask: ['echo'] } } },
  ]
  stack = await startStack({
    files: { 'meter.ts': METER },
    patch: [TEST_TOOLS, { insert }],
    processes: [
      ['session-store', 'llm-gateway', 'api'],
      ['agent-loop', 'tool-executor'],
    ],
  })
  await stack.api.ok('POST', '/v1/sessions', { id: 'long', agent: 'careful' })
  for (let turn = 1; turn <= TURNS; turn++)
    await stack.api.run(play(['write', { file_path: `${turn}.txt`, content: 'old' }]), {
      session: 'long',
    })
})
afterAll(() => stack?.stop())

async function eventsRead(session: string, work: () => Promise<unknown>): Promise<number> {
  const before = stack.effects().length
  await work()
  const reads = stack.effects().slice(before)
  return reads.reduce(
    (sum, line) => sum + (line.startsWith(`${session} `) ? Number(line.split(' ')[1]) : 0),
    0,
  )
}

/** The turn must also show the model the whole conversation. */
const chat = (session: string) =>
  eventsRead(session, async () => {
    expect(await stack.api.run('hello', { session })).toMatchObject({ reason: 'completed' })
    const messages = JSON.stringify(stack.model.requests.at(-1)?.body.messages)
    for (let turn = 1; turn <= TURNS; turn++) expect(messages).toContain(`"${turn}.txt`)
  })

test('a turn in a long session reads a few events', async () => {
  expect(await chat('long')).toBeLessThan(FEW)
})

test('so does one on a loop and a worker that have never seen the session', async () => {
  await stack.replica('agent-loop').kill('SIGTERM')
  await stack.start(['agent-loop', 'tool-executor'])
  await chat('long')
  const edit = play(['edit', { file_path: `${TURNS}.txt`, old_string: 'old', new_string: 'new' }])
  expect(await eventsRead('long', () => stack.api.run(edit, { session: 'long' }))).toBeLessThan(FEW)
  expect((await stack.api.events('long', 'tool/result')).at(-1).data).toMatchObject({
    isError: false,
  })
})

test('so does one that goes on after an approval', async () => {
  const { id } = await stack.api.start(play(['echo', { text: 'allowed' }]), { session: 'long' })
  const approval = await until(
    'the approval',
    async () => (await stack.api.ok('GET', '/v1/approvals')).items[0],
  )
  const read = await eventsRead('long', async () => {
    await stack.api.ok('POST', `/v1/approvals/${approval.id}`, { decision: 'allow' })
    expect(await stack.api.outcome(id)).toMatchObject({ text: 'allowed' })
  })
  expect(read).toBeLessThan(FEW)
})

test.each<[string, () => Promise<{ id: string }>]>([
  ['a fork', () => stack.api.ok('POST', '/v1/sessions/long/fork')],
  [
    'an import',
    async () => {
      const log = await (await stack.api.fetch('GET', '/v1/sessions/long/export')).text()
      return stack.api.ok('POST', '/v1/sessions/import?id=imported', log, {
        'content-type': 'application/x-ndjson',
      })
    },
  ],
])('%s is cheap from its second turn on', async (_, make) => {
  const { id } = await make()
  await chat(id)
  expect(await chat(id)).toBeLessThan(FEW)
})

test('so is a log whose turns have no snapshots', async () => {
  await stack.query(
    `update events set data = (data::jsonb - 'snapshot')::text where type = 'turn/end'`,
  )
  expect(await chat('long')).toBeGreaterThan(8 * TURNS)
  expect(await chat('long')).toBeLessThan(FEW)
})
