import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { play } from '../../test/fixture/model.ts'
import { freePort, Process } from '../../test/fixture/processes.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

/** `scripts/dev` sets this to a Python that has both libraries. */
const PYTHON = process.env.DROVER_TEST_PYTHON ?? 'python3'
const SERVER = join(import.meta.dirname, '../../test/fixture/python-mcp-server.py')
/** FastMCP would ask its registry for a newer version. */
const env = { FASTMCP_CHECK_FOR_UPDATES: 'off' }
const ID = '7301234567890123457'

const children = new Map<string, Process>()
let stack: Stack

async function serve(id: string, library: string, transport: string, path: string) {
  const port = await freePort()
  const child = new Process(PYTHON, [SERVER, library, transport, `${port}`], {
    env: { ...process.env, ...env },
  })
  children.set(id, child)
  await child.until(id, () => child.output.includes('Uvicorn running'))
  return { id, url: `http://127.0.0.1:${port}${path}` }
}

const piped = (id: string) => ({ id, command: PYTHON, args: [SERVER, id], env, probeMs: 60_000 })

beforeAll(async () => {
  const servers = await Promise.all([
    piped('official'),
    piped('fastmcp'),
    serve('official-http', 'official', 'streamable-http', '/mcp'),
    serve('official-sse', 'official', 'sse', '/sse'),
    serve('fastmcp-http', 'fastmcp', 'http', '/mcp'),
  ])
  const insert = servers.map(({ id, ...config }) => ({
    id,
    name: 'drover-harness/mcp',
    config: { startMs: 80_000, ...config },
  }))
  stack = await startStack({ patch: [{ insert }] })
})
afterAll(() => Promise.all([stack?.stop(), ...children.values().map((child) => child.kill())]))

describe.each(['official', 'official-http', 'official-sse', 'fastmcp', 'fastmcp-http'])(
  'the Python server %s',
  (server) => {
    test('takes what Pydantic takes, and each kind of result reaches the model once', async () => {
      const line = '{"sku":"AB-12","price":19.99,"parts":[{"sku":"cd-34","price":0.07}]}'
      const { session } = await stack.api.run(
        play(
          [
            `mcp__${server}__order`,
            `{"id":${ID},"lines":${JSON.stringify(`[${line}]`)},"speed":null,"due":"2030-01-01T10:00:00"}`,
          ],
          [`mcp__${server}__order`, { id: 1, lines: [{ sku: 'AB12', price: 1 }] }],
          [`mcp__${server}__greet`, { name: 'José' }],
          [`mcp__${server}__refund`],
          [`mcp__${server}__logo`],
        ),
      )
      const [order, ...rest] = (await stack.api.events(session, 'tool/result')).map(
        ({ data }) => data,
      )
      expect(order.content.replace(/\s/g, '')).toBe(
        `{"id":${ID},"skus":["AB-12"],"speed":"slow","due":"2030-01-01T10:00:00"}`,
      )
      expect(rest).toMatchObject([
        { code: 'INVALID_ARGUMENTS', content: expect.stringContaining('sku: must match') },
        { isError: false, content: 'Hello, José' },
        { code: 'TOOL_FAILED', content: expect.stringContaining('no refunds') },
        { content: [{ type: 'image', mediaType: 'image/gif' }] },
      ])
    })

    test('has its instructions in the prompt once, as written', async () => {
      const { session } = await stack.api.run('hello')
      const { system } = (await stack.api.event(session, 'request/header')).data
      const text = `"${server}" says this about its tools:\nPrices from ${server.split('-')[0]} are in {{date}} cents.`
      expect(system.split(text)).toHaveLength(2)
    })
  },
)

test('a call to an HTTP+SSE server that has died ends at once', async () => {
  await children.get('official-sse')?.kill()
  const { session } = await stack.api.run(play(['mcp__official-sse__greet', { name: 'a' }]))
  expect((await stack.api.event(session, 'tool/result')).data.code).toMatch(
    /^TOOL_(UNAVAILABLE|OUTCOME_UNKNOWN)$/,
  )
})
