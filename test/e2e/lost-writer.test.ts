import { afterAll, beforeAll, expect, test } from 'vitest'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

/** Holds a call between its command and its commit, until the file named in its description exists. */
const GATE = `
import { appendFileSync, existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
export const service = 'tool-executor'
export function apply(ctx) {
  ctx.on('tools/post-execute', async ({ call }, next) => {
    appendFileSync('effects.log', call.arguments.description + '\\n')
    while (!existsSync(call.arguments.description)) await sleep(10)
    return next()
  })
}`

let stack: Stack
beforeAll(async () => {
  const patch = [{ insert: [{ id: 'gate', name: './gate.ts' }] }]
  stack = await startStack({ patch, files: { 'gate.ts': GATE } })
})
afterAll(() => stack?.stop())

test('a writer whose place a failover has lost does not wait for ever behind a call that needs its copy', async () => {
  const append = (line: string) =>
    stack.api.start(play(['bash', { command: `echo ${line} >> lines`, description: line }]), {
      workspace: 'team',
    })
  const first = await append('first')
  await until('the first command', () => stack.effects().includes('first'))
  await stack.query('delete from workspace_drafts')
  stack.open('second')
  const second = await append('second')
  await until('the next writer', async () => (await stack.query('table workspace_drafts')).length)
  stack.open('first')

  for (const { id } of [first, second])
    expect(await stack.api.outcome(id)).toMatchObject({ reason: 'completed' })
  const file = await stack.api.fetch('GET', `/v1/sessions/${first.session}/files/lines`)
  expect(await file.text()).toBe('second\nfirst\n')
})

test('a command whose whole workspace a failover has lost runs again, and its files can be read', async () => {
  const command = { command: 'echo once >> lines', description: 'forgotten' }
  const { id, session } = await stack.api.start(play(['bash', command]), { workspace: 'new' })
  await until('the command', () => stack.effects().includes('forgotten'))
  await stack.query(`
    delete from workspace_drafts where workspace = 'default/named/new';
    delete from workspaces where key = 'default/named/new'`)
  stack.open('forgotten')

  expect(await stack.api.outcome(id)).toMatchObject({ reason: 'completed' })
  const file = await stack.api.fetch('GET', `/v1/sessions/${session}/files/lines`)
  expect(await file.text()).toBe('once\n')
})
