import { afterAll, beforeAll, expect, test } from 'vitest'
import { play } from '../fixture/model.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

/** `order` has its effect and then parks. VERSION says how a later release of it differs. */
const ORDERS = `
import { appendFileSync } from 'node:fs'
import { Parking, z } from 'drover-harness/plugin'
export const service = 'tool-executor'
export const inject = ['tools']
const inputs = {
  first: z.object({ item: z.string().describe('The item') }),
  described: z.object({ item: z.string().describe('The item to order') }),
  reshaped: z.object({ items: z.array(z.string()) }),
}
export function apply(ctx) {
  const version = process.env.VERSION ?? 'first'
  if (!inputs[version]) return
  ctx.tools.register({
    name: 'order',
    description: 'Order an item',
    input: inputs[version],
    execute({ item }, call) {
      appendFileSync('effects.log', item + '\\n')
      return new Parking('delivery', call.idempotencyKey)
    },
    render: (output, input) => (version === 'reshaped' ? input.items.join() : input.item) + ': ' + output,
  })
}`

const DELIVERIES = `
export const service = 'api'
export const inject = ['parked']
export function apply(ctx) {
  ctx.on('session/event', (event) => event.type === 'inbox/added' && event.data.content.startsWith('deliver ') &&
    ctx.parked.answer(event.data.content.slice(8), { output: 'delivered' }))
}`

let stack: Stack

beforeAll(async () => {
  const rows = ['orders', 'deliveries'].map((id) => ({ id, name: `./${id}.mjs` }))
  stack = await startStack({
    processes: [['session-store', 'agent-loop', 'llm-gateway', 'api'], ['tool-executor']],
    files: { 'orders.mjs': ORDERS, 'deliveries.mjs': DELIVERIES },
    patch: [{ insert: rows }],
  })
})
afterAll(() => stack?.stop())

async function deploy(VERSION: string) {
  await stack.replica('tool-executor').kill('SIGTERM')
  await (await stack.spawn(['tool-executor'], { VERSION })).ready()
}

test.each([
  ['described', 'described: delivered'],
  ['reshaped', 'delivered'],
  ['removed', 'delivered'],
])('a parked call gets its answer after its tool is %s', async (version, content) => {
  await deploy('first')
  await expect.poll(async () => (await stack.api.run(play(['order', {}]))).text).toContain('item: ')
  const run = await stack.api.start(play(['order', { item: version }]))
  const { data } = await stack.api.event(run.session, 'tool/parked')
  await deploy(version)
  await stack.api.run(`deliver ${data.detail}`)

  expect((await stack.api.event(run.session, 'tool/result')).data).toMatchObject({
    isError: false,
    content,
  })
  expect(stack.effects().filter((item) => item === version)).toHaveLength(1)
})
