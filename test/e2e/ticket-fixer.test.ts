import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import type { Script } from '../fixture/model.ts'
import { freePort, Process, until } from '../fixture/processes.ts'
import { MAIN, type Stack, startStack } from '../fixture/stack.ts'

const EXAMPLE = join(import.meta.dirname, '../../examples/ticket-fixer')

/** Notes which process runs each call, and stalls the first command so that there is time to kill its worker. */
const WITNESS = `import { appendFileSync, existsSync } from 'node:fs'
  export const service = 'tool-executor'
  export function apply(ctx) {
    ctx.on('tools/execute', (call, next) => {
      const stall = call.name === 'bash' && !existsSync('killed')
      appendFileSync('effects.log', call.name + ' ' + process.pid + '\\n')
      return stall ? new Promise(() => {}) : next()
    })
  }`

/** Each move follows from the last result, so a wrong result derails the job. */
const fixer: Script = ({ results, body }) => {
  const last = results.at(-1)
  const call = (name: string, args: object) => ({ calls: [{ name, arguments: args }] })
  if (last === undefined) return call('grep', { pattern: 'function total' })
  if (/^cart\.mjs:1:/.test(last)) return call('read', { file_path: 'cart.mjs' })
  if (results.length === 2 && last.includes('item.price, 0'))
    return call('edit', {
      file_path: 'cart.mjs',
      old_string: 'item.price',
      new_string: 'item.price * item.quantity',
    })
  if (results.length >= 3 && body.messages[0].content.includes('Skip the tests'))
    return results.length === 3
      ? call('file_patch', { title: 'Count quantities' })
      : '{"fixed":true,"cause":"Quantities were ignored.","patch":1}'
  if (results.length === 3 || last.includes('TOOL_OUTCOME_UNKNOWN'))
    return call('bash', {
      command: /Run the tests with `(.*?)`/.exec(body.messages[0].content)?.[1],
    })
  if (/pass 1\n.*fail 0/.test(last)) return call('file_patch', { title: 'Count quantities' })
  const patch = /"number":(\d+)/.exec(last)?.[1]
  return JSON.stringify({
    fixed: Boolean(patch),
    cause: patch ? 'Quantities were ignored.' : last,
    patch: Number(patch),
  })
}

const programs: Process[] = []

function run(file: string, args: string[], env: object) {
  const child = new Process(process.execPath, [join(EXAMPLE, file), ...args], {
    env: { PATH: process.env.PATH, ...env },
  })
  programs.push(child)
  return child
}

const printed = ({ output }: Process) =>
  (output.match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line))

const env = { FORGE_HOST: `127.0.0.1:${await freePort()}`, FORGE_TOKEN: 'token-of-the-forge' }
let forge: Process
let stack: Stack

beforeAll(async () => {
  forge = run('forge.ts', [], env)
  stack = await startStack({
    env,
    script: fixer,
    files: { 'witness.ts': WITNESS },
    patch: [
      ...parse(
        readFileSync(join(EXAMPLE, 'drover.patch.yml'), 'utf8').replaceAll('./', `${EXAMPLE}/`),
      ),
      { insert: [{ id: 'witness', name: './witness.ts' }] },
    ],
    processes: [
      ['session-store', 'agent-loop', 'llm-gateway', 'api'],
      ['tool-executor'],
      ['tool-executor'],
      ['tool-executor'],
    ],
  })
  await forge.until('the forge', () => forge.output.includes('The forge is at'))
})
afterAll(() => Promise.all([stack?.stop(), ...programs.map((child) => child.kill('SIGTERM'))]))

test('a ticket is fixed and filed once, though a worker is killed and the ticket service restarts', async () => {
  const startTickets = () =>
    run('ticket-service.ts', ['T-1', 'Two of an item cost as much as one.'], stack.servers.env)

  const tickets = startTickets()
  const { session } = (await tickets.until('a reply', () => printed(tickets)[0])) as {
    session: string
  }
  const running = await until('the tests to start', () =>
    stack.effects().find((line) => line.startsWith('bash')),
  )
  stack.open('killed')
  await stack.replicas.find(({ child }) => running === `bash ${child.pid}`)!.kill()

  await tickets.until('the wait for an approval', () =>
    printed(tickets).some(({ status }) => status === 'waiting'),
  )
  await tickets.kill()
  expect(printed(forge)).toEqual([])
  const [approval] = (await stack.api.ok('GET', '/v1/approvals')).items
  await stack.api.ok('POST', `/v1/approvals/${approval.id}`, { decision: 'allow' })
  await stack.api.outcome('T-1')

  const restarted = startTickets()
  expect(await restarted.exited).toBe(0)
  await expect
    .poll(() => printed(restarted).at(-1))
    .toMatchObject({
      status: 'finished',
      reason: 'completed',
      output: { fixed: true, cause: 'Quantities were ignored.', patch: 1 },
    })
  expect(printed(forge)).toEqual([
    {
      number: 1,
      title: 'Count quantities',
      principal: 'nats',
      ticket: 'T-1',
      patch: expect.stringContaining(
        '+  return items.reduce((sum, item) => sum + item.price * item.quantity, 0)',
      ),
    },
  ])
  expect(stack.effects().map((line) => line.split(' ')[0])).toEqual([
    'grep',
    'read',
    'edit',
    'bash',
    'bash',
    'file_patch',
  ])
  expect(JSON.stringify(await stack.api.events(session))).not.toContain(env.FORGE_TOKEN)
})

test('an eval of that ticket catches a prompt that skips the tests, and never calls the forge', async () => {
  await forge.kill('SIGTERM')
  let connections = 0
  const listener = createServer((socket) => {
    connections++
    socket.destroy()
  })
  await once(listener.listen(Number(env.FORGE_HOST.split(':')[1]), '127.0.0.1'), 'listening')
  onTestFinished(() => void listener.close())

  await stack.api.ok('PUT', '/v1/agents/hasty', { extends: 'fixer', prompt: 'Skip the tests.' })
  const suite = ['--recorded-by', 'fixer', '--checks', join(EXAMPLE, 'checks.yml')]
  const evaluate = (agent: string) =>
    stack.node(MAIN, 'eval', '--url', stack.replica('api').url, ...suite, '--agent', agent)
  const [kept, hasty] = [evaluate('fixer'), evaluate('hasty')]

  expect([await kept.exited, await hasty.exited], kept.output + hasty.output).toEqual([0, 1])
  await expect
    .poll(() => hasty.output)
    .toMatch(
      /runs the tests before it files a patch +passed +failed\n +leaves tests that pass +- +passed/,
    )
  expect(connections).toBe(0)
})
