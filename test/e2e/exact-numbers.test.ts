import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { Drover } from '@drover/client'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { z } from 'zod'
import { obey, play } from '../fixture/model.ts'
import { NatsClient } from '../fixture/nats.ts'
import { freePort, Process } from '../fixture/processes.ts'
import { API_KEY, MAIN, type Stack, startStack } from '../fixture/stack.ts'

const ID = '7301234567890123457'
const PI = '3.141592653589793238'
const NUMBERS = `{"id":${ID},"amount":${PI},"debt":-12345678901234567.89,"plain":0.1}`
const ECHO = join(import.meta.dirname, '../fixture/echo-mcp-server.ts')

const ports = { mcp: await freePort(), hook: await freePort() }
const hooks: string[] = []
const receiver = createServer(async (request, response) => {
  hooks.push(await text(request))
  response.end()
})
let stack: Stack
let mcp: Process
let bus: NatsClient

beforeAll(async () => {
  mcp = new Process(process.execPath, [ECHO, `${ports.mcp}`], {})
  await mcp.until('the MCP server', () => mcp.output.includes('listening'))
  await once(receiver.listen(ports.hook, '127.0.0.1'), 'listening')
  const server = (id: string, config: object) => ({
    id,
    name: 'drover-harness/mcp',
    config: { startMs: 80_000, ...config },
  })
  const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`
  const insert = [
    { id: 'numbers', name: join(import.meta.dirname, 'plugins/numbers.ts') },
    server('stdio', { command: process.execPath, args: [ECHO] }),
    server('json', { url: `http://127.0.0.1:${ports.mcp}/json` }),
    server('events', { url: `http://127.0.0.1:${ports.mcp}/events` }),
    {
      id: 'hook',
      name: 'drover-harness/webhook',
      config: { url: `http://127.0.0.1:${ports.hook}`, secret, types: ['run.finished'] },
    },
  ]
  stack = await startStack({ patch: [{ insert }] })
  bus = await NatsClient.connect(stack.servers.nats.url)
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(async () => {
  await bus?.nc.close()
  await Promise.all([stack?.stop(), mcp?.kill()])
  receiver.close().closeAllConnections()
})

async function call(name: string, args: string) {
  const { session } = await stack.api.run(play([name, args]))
  return (await stack.api.event(session, 'tool/result')).data
}

const raw = async (...request: Parameters<Stack['api']['fetch']>) =>
  (await stack.api.fetch(...request)).text()

describe("a call's long numbers", () => {
  test.each(['stdio', 'json', 'events'])(
    'reach an MCP server and come back exactly, over %s',
    async (server) => {
      expect(await call(`mcp__${server}__echo`, NUMBERS)).toMatchObject({
        isError: false,
        content: NUMBERS,
      })
    },
  )

  test("are exact in an MCP server's schema", async () => {
    const { session } = await stack.api.run('hello')
    expect(await raw('GET', `/v1/sessions/${session}/events`)).toContain(`"enum":[${ID}]`)
  })

  test('pass through a tool that takes any JSON', async () => {
    expect((await call('relay', NUMBERS)).content).toBe(NUMBERS)
  })

  test('are bigints for a tool that takes and returns them', async () => {
    expect((await call('successor', `{"id":${ID}}`)).content).toBe('{"id":7301234567890123458}')
    const offered = stack.model.requests
      .at(-1)!
      .body.tools!.find((tool) => tool.function.name === 'successor')!
    expect(offered.function.parameters).toMatchObject({ properties: { id: { type: 'integer' } } })
  })

  test('are refused by a tool that takes a JavaScript number, unless they are only long fractions', async () => {
    const content = expect.stringMatching(`id: .*${ID}.*as a string`)
    expect(await call('float', `{"id":${ID}}`)).toMatchObject({
      code: 'INVALID_ARGUMENTS',
      content,
    })
    expect((await call('float', `{"id":${PI}}`)).content).toBe(`{"id":${Math.PI}}`)
  })

  test("are exact in a parked call's answer", async () => {
    expect((await call('parks', '{}')).content).toBe(`{"id":${ID},"small":1}`)
  })

  test('do not slip past a policy that compares with a plain number', async () => {
    expect((await call('mcp__stdio__echo', '{"amount":5.000000000000000000001}')).code).toBe(
      'DENIED',
    )
  })

  test.each([
    ['successor', 'clean', `"id":${ID}`],
    ['mcp__stdio__echo', 'clean', NUMBERS.slice(1, -1)],
    ['relay', 'copy', NUMBERS.slice(1, -1)],
  ])(
    'are shown to the approver and logged exactly, after a policy cleaned a call of %s',
    async (tool, note, numbers) => {
      const { session } = await stack.api.start(play([tool, `{${numbers},"note":"${note}"}`]))
      const asked = (await stack.api.event(session, 'approval/asked')).data
      expect(asked.arguments).toBe(`{${numbers},"note":"cleaned"}`)
      await stack.api.ok('POST', `/v1/approvals/${asked.id}`, { decision: 'allow' })
      expect((await stack.api.event(session, 'tool/start')).data.arguments).toBe(asked.arguments)
      const { content } = (await stack.api.event(session, 'tool/result')).data
      expect(content).toBe(tool === 'successor' ? '{"id":7301234567890123458}' : asked.arguments)
    },
  )
})

describe('structured output is exact', () => {
  const OUTPUT = `"output":${NUMBERS}`
  const outputSchema = {
    type: 'object',
    properties: { id: { type: 'integer' }, amount: { type: 'number' } },
  }
  const request = (id: string) => {
    stack.model.script = () => NUMBERS
    return { id, session: id, content: 'Which?', outputSchema }
  }
  const published = async (stream: string, subject: string) =>
    (
      await (
        await bus.manager()
      ).streams
        .getMessage(stream, { last_by_subj: subject })
        .catch(() => null)
    )?.string()

  test('over HTTP, in the log, in a webhook, and in a fork and an import', async () => {
    expect(await raw('POST', '/v1/runs', request('http'))).toContain(OUTPUT)
    expect(await raw('GET', '/v1/runs/http')).toContain(OUTPUT)
    await expect
      .poll(() => hooks.find((body) => body.includes('"session":"http"')))
      .toContain(OUTPUT)
    const exported = await raw('GET', '/v1/sessions/http/export')
    const imported = await stack.api.ok('POST', '/v1/sessions/import?id=copy', exported, {
      'content-type': 'application/x-ndjson',
    })
    const fork = await stack.api.ok('POST', '/v1/sessions/http/fork', {})
    for (const id of ['http', imported.id, fork.id])
      expect(await raw('GET', `/v1/sessions/${id}/events`)).toContain(OUTPUT)
  })

  test('over SSE, live and replayed', async () => {
    const open = () =>
      stack.api.fetch('GET', '/v1/sessions/sse/events', undefined, { accept: 'text/event-stream' })
    async function readTurn(response: Response) {
      let seen = ''
      for await (const piece of response.body!.pipeThrough(new TextDecoderStream())) {
        seen += piece
        if (seen.includes('turn/end')) break
      }
      return seen
    }
    await stack.api.ok('POST', '/v1/sessions', { id: 'sse' })
    const live = readTurn(await open())
    await raw('POST', '/v1/runs', request('sse'))
    expect(await live).toContain(OUTPUT)
    expect(await readTurn(await open())).toContain(OUTPUT)
  })

  test('over NATS', async () => {
    await bus.request(request('nats'))
    await bus.reply('nats', 'finished')
    expect(await published('DROVER_REPLIES', 'drover.replies.default.nats')).toContain(OUTPUT)
    await expect
      .poll(() => published('DROVER_EVENTS', 'drover.events.default.nats.run.finished'))
      .toContain(OUTPUT)
  })

  test('at the OpenAI endpoint', async () => {
    const messages = [{ role: 'user', content: request('openai').content }]
    const response_format = { type: 'json_schema', json_schema: { schema: outputSchema } }
    const { choices } = await stack.api.ok('POST', '/v1/chat/completions', {
      model: 'default',
      messages,
      response_format,
    })
    expect(choices[0].message.content).toBe(NUMBERS)
  })

  test('in the SDK, where a typed number takes only a long fraction', async () => {
    const drover = new Drover({ url: stack.api.url, key: API_KEY })
    const { output }: any = await drover.run(request('sdk'))
    expect([JSON.stringify(output), BigInt(output.id), output.plain]).toEqual([
      NUMBERS,
      BigInt(ID),
      0.1,
    ])
    const typed = (shape: z.ZodRawShape) =>
      drover.run({ content: 'Which?', output: z.object(shape) })
    expect((await typed({ amount: z.number() })).output).toEqual({ amount: Math.PI })
    expect((await typed({ id: z.number() })).error?.code).toBe('INVALID_OUTPUT')
  })

  test('in the CLI', async () => {
    await raw('POST', '/v1/runs', request('cli'))
    const args = [MAIN, 'tail', 'cli', '--json', '--after', '0', '--url', stack.api.url]
    const tail = new Process(process.execPath, args, { env: stack.env })
    await tail
      .until('the end of the turn', () => tail.output.includes('turn/end'))
      .finally(() => tail.kill())
    expect(tail.output).toContain(OUTPUT)
  })
})

describe("a caller's number", () => {
  const refusal = { code: 'INVALID_REQUEST' }

  test.each([`"metadata":{"order":${ID}}`, `"outputSchema":{"const":${ID}}`])(
    'that would change is refused: %s',
    async (field) => {
      const id = field.slice(1, 7)
      const body = `{"id":"${id}","content":"Hi",${field}}`
      const advice = expect.stringMatching(`${ID}.*as a string`)
      expect((await stack.api.send('POST', '/v1/runs', body)).body).toMatchObject({
        ...refusal,
        status: 400,
        detail: advice,
      })
      await bus.request(body)
      expect((await bus.reply(id, 'rejected')).error).toEqual({ ...refusal, message: advice })
    },
  )

  test('that is ordinary, or is in a string, is taken', async () => {
    const body = `{"content":"Order: ${ID}","metadata":{"order":"${ID}","ordinary":[0.1,1e21,${PI}]}}`
    const { session } = await stack.api.ok('POST', '/v1/runs', body)
    const { metadata } = (await stack.api.event(session, 'inbox/added')).data
    expect(metadata).toEqual({ order: ID, ordinary: [0.1, 1e21, Math.PI] })
  })
})
