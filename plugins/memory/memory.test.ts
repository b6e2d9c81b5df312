import { Drover } from 'drover-harness/client'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Api } from '../../test/fixture/api.ts'
import { play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { API_KEY, MAIN, type Stack, startStack } from '../../test/fixture/stack.ts'

/** Runs a call again once a gate opens, as a second delivery after a crash would. */
const REPEAT = `
import { existsSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
export const service = 'tool-executor'
export function apply(ctx) {
  ctx.on('tools/execute', async ({ metadata: { gate } }, next) => {
    if (gate) await next()
    while (gate && !existsSync(gate)) await setTimeout(10)
    return next()
  })
}`

let stack: Stack
let client: Drover

beforeAll(async () => {
  const agent = (id: string, scope?: string) => ({
    id,
    name: 'drover-harness/agent',
    config: { tools: { add: ['memory'] }, memory: { scope } },
  })
  const agents = [agent('aide'), agent('tutor'), agent('ops', 'agent'), agent('dba', 'agent')]
  stack = await startStack({
    files: { 'repeat.mjs': REPEAT },
    patch: [
      { insert: [...agents, agent('wiki', 'tenant'), agent('faq', 'tenant')] },
      { insert: [{ id: 'repeat', name: './repeat.mjs' }] },
      { id: 'memory-store', config: { maxNotes: 6 } },
    ],
  })
  client = new Drover({ url: stack.api.url, key: API_KEY })
})
afterAll(() => stack?.stop())

const write = (name: string, text = name) => ({ action: 'write', name, text })
const read = (name: string) => ({ action: 'read', name })
const search = (query: string) => ({ action: 'search', query })
const calls = (actions: object[]) => play(actions.map((action) => ['memory', action]))

/** Makes the calls in a new session, and returns their results as they were logged. */
async function use(api: Api, agent: string, ...actions: object[]): Promise<string[]> {
  const { session } = await api.run(calls(actions), { agent })
  return (await api.events(session, 'tool/result')).map(({ data }) => data.code ?? data.content)
}
const notesIn = (result = '') => result.match(/^{.*$/gm)?.map((line) => JSON.parse(line)) ?? []
const namesIn = (result?: string) => notesIn(result).map(({ name }) => name)

test('a note is written, replaced, read, listed and deleted, across sessions', async () => {
  const ann = stack.api.as('ann')
  const odd = `'); \0 \ud800 {"a",b}`
  await use(ann, 'aide', write('diet', 'vegan'), write('caf\u00e9', odd), write('diet', 'no nuts'))
  const remove = { action: 'delete', name: 'diet' }
  const [diet, cafe, list, ...rest] = await use(
    ann,
    'aide',
    ...[read('diet'), read(' cafe\u0301'), { action: 'list', name: null, offset: null }],
    ...[remove, remove, read('diet')],
  )
  expect(notesIn(diet)).toMatchObject([{ text: 'no nuts' }])
  expect(notesIn(cafe)).toMatchObject([{ text: odd }])
  expect(namesIn(list)).toEqual(['diet', 'café'])
  expect(rest).toEqual(['Deleted.', 'NOT_FOUND', 'NOT_FOUND'])
})

test('search finds words in any language, and puts rare words first', async () => {
  const results = await use(
    stack.api.as('poly'),
    'aide',
    write('de', 'The Straße in MÜNCHEN'),
    write('ja', '昨日データベースが停止しました'),
    write('th', 'ฐานข้อมูลล่มเมื่อวาน'),
    write('a', 'the day of the outage'),
    write('b', 'the day of the party'),
    ...['munchen', 'データベース', 'ข้อมูล', 'the strasse day', 'nothing', '%_'].map(search),
  )
  expect(results.slice(5).map(namesIn)).toEqual([['de'], ['ja'], ['th'], ['de', 'b', 'a'], [], []])
  const listed = async (q: string) =>
    (await client.memories.list({ owner: 'poly', q })).map(({ name }) => name)
  expect(await Promise.all(['DAY the', 'day party', 'munchen', "' & !"].map(listed))).toEqual([
    ['b', 'a'],
    ['b'],
    ['de'],
    [],
  ])
})

test("the agent's scope decides who shares a note, and no other tenant does", async () => {
  const [bea, cal] = [stack.api.as('bea'), stack.api.as('cal')]
  const { key } = await stack.api.ok('POST', '/v1/keys', { name: 'app', tenant: 'acme' })
  const foreigner = new Api(stack.api.url, key).as('bea')
  await Promise.all(['aide', 'ops', 'wiki'].map((agent) => use(bea, agent, write(agent, 'kiwi'))))
  const seenBy = (api: Api) =>
    Promise.all(
      ['tutor', 'ops', 'dba', 'faq'].map(async (agent) =>
        namesIn((await use(api, agent, search('kiwi')))[0]).join(),
      ),
    )
  expect(await Promise.all([bea, cal, stack.api, foreigner].map(seenBy))).toEqual([
    ['aide', 'ops', '', 'wiki'],
    ['', 'ops', '', 'wiki'],
    ['', 'ops', '', 'wiki'],
    ['', '', '', ''],
  ])
  expect(await use(bea, 'default', search('kiwi'))).toEqual(['UNKNOWN_TOOL'])
})

test('notes are bounded in size and number, also when sessions write together', async () => {
  const dan = stack.api.as('dan')
  const names = [...'abcdefgh']
  const results = (await Promise.all(names.map((name) => use(dan, 'aide', write(name))))).flat()
  expect(results.filter((result) => result === 'QUOTA_EXCEEDED')).toHaveLength(2)
  const kept = names[results.indexOf('Saved.')]!
  expect(
    await use(
      dan,
      'aide',
      write(kept, 'x'.repeat(4000)),
      write(kept, 'x'.repeat(4001)),
      write('\0'),
    ),
  ).toEqual(['Saved.', 'INVALID_ARGUMENTS', 'INVALID_ARGUMENTS'])
})

test('a write that is delivered again does not bring back a note that was erased', async () => {
  const { memories } = client.asUser('eve')
  const request = { agent: 'aide', metadata: { gate: 'erased' } }
  const run = await stack.api.as('eve').start(calls([write('once')]), request)
  const { id } = await until('the note', async () => (await memories.list())[0])
  await memories.delete(id)
  stack.open('erased')
  expect((await stack.api.outcome(run.id)).text).toBe('Saved.')
  expect(await memories.list()).toEqual([])
})

test('people read their notes, which outlast their session and are erased with their owner', async () => {
  const fay = stack.api.as('fay')
  const { session } = await fay.run(calls([write('one'), write('two')]), { agent: 'aide' })
  await use(fay, 'dba', write('shared'))
  await use(stack.api, 'dba', write('kept'))
  await fay.ok('DELETE', `/v1/sessions/${session}`)

  const page = await fay.ok('GET', '/v1/memories?limit=2')
  expect(page.items).toMatchObject([
    { name: 'shared', scope: 'agent', agent: 'dba', owner: 'user:fay' },
    { name: 'two', text: 'two', scope: 'user' },
  ])
  expect(await fay.ok('GET', `/v1/memories?after=${page.next}`)).toMatchObject({
    items: [{ name: 'one' }],
    next: null,
  })
  expect(await client.memories.get(page.next)).toEqual(page.items[1])
  expect(await client.asUser('gus').memories.list({ owner: 'fay' })).toEqual([])
  const cli = stack.node(MAIN, 'memories', 'list', '--owner', 'fay', '--url', stack.api.url)
  await cli.exited
  expect(cli.output).toMatch(/agent +user:fay +dba +shared\n.*two\n.*one\n/)

  await stack.api.ok('DELETE', '/v1/users/user:fay')
  expect(await client.memories.list({ owner: 'fay' })).toEqual([])
  expect(await client.memories.list({ agent: 'dba' })).toMatchObject([{ name: 'kept' }])
})
