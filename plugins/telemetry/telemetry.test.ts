import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { obey, play } from '../../test/fixture/model.ts'
import { freePort, until } from '../../test/fixture/processes.ts'
import { API_KEY, type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

const TRACED_TOOL = `
import { defineTool, z } from 'drover-harness/plugin'
export const service = 'tool-executor'
export const inject = ['tools']
export const apply = (ctx) =>
  ctx.tools.register(defineTool({ name: 'traceparent', description: 'Gives it', input: z.object({}), execute: (_, call) => call.traceparent }))`

let stack: Stack
const spans: any[] = []

/** An OTLP collector. */
const server = createServer(async (request, response) => {
  const flat = (attributes) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]))
  for (const { resource, scopeSpans } of ((await json(request)) as any).resourceSpans)
    for (const span of scopeSpans.flatMap((scope) => scope.spans))
      spans.push({
        ...span,
        service: flat(resource.attributes)['service.name'],
        attributes: flat(span.attributes),
      })
  response.end('{}')
})

beforeAll(async () => {
  const port = await freePort()
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const collector = `http://127.0.0.1:${port}`
  stack = await startStack({
    files: { 'traced.mjs': TRACED_TOOL },
    patch: [TEST_TOOLS, { insert: [{ id: 'traced', name: './traced.mjs' }] }],
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' },
    script: (request) => (request.prompt === 'fail' ? { status: 400 } : obey(request)),
  })
})
afterAll(async () => {
  await stack?.stop()
  server.close()
})

const turnOf = (session: string) =>
  until('the trace', () =>
    spans.find(
      ({ name, attributes }) =>
        name.startsWith('invoke_agent') && attributes['gen_ai.conversation.id'] === session,
    ),
  )

function outline(span, depth = 0): string[] {
  const children = spans.filter(
    ({ parentSpanId, traceId }) => parentSpanId === span.spanId && traceId === span.traceId,
  )
  children.sort((a, b) => a.name.localeCompare(b.name))
  return [
    `${'  '.repeat(depth)}${span.service}: ${span.name}`,
    ...children.flatMap((child) => outline(child, depth + 1)),
  ]
}

describe('a turn', () => {
  test('is one connected trace, with its subagent and without its content', async () => {
    await stack.api.run(
      play([
        'subagent',
        { description: 'help', prompt: play(['echo', { text: 'private-words' }]) },
      ]),
      {
        session: 'traced',
      },
    )
    const root = await turnOf('traced')
    const tree = [
      'agent-loop: invoke_agent default',
      '  llm-gateway: chat scripted',
      '  llm-gateway: chat scripted',
      '  tool-executor: execute_tool subagent',
      '    agent-loop: invoke_agent default',
      '      llm-gateway: chat scripted',
      '      llm-gateway: chat scripted',
      '      tool-executor: execute_tool echo',
    ]
    await expect.poll(() => outline(root)).toEqual(tree)
    expect(root.parentSpanId).toBeUndefined()
    expect(spans.filter(({ traceId }) => traceId === root.traceId)).toHaveLength(tree.length)
    expect(spans.find(({ name }) => name === 'chat scripted').attributes).toMatchObject({
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'openai',
      'gen_ai.usage.input_tokens': 10,
    })
    expect(JSON.stringify(spans)).not.toContain('private-words')
  })

  test("joins its caller's trace, and gives a tool its own span to pass on", async () => {
    const [traceId, parentSpanId] = ['a1'.repeat(16), 'b2'.repeat(8)]
    const headers = { traceparent: `00-${traceId}-${parentSpanId}-01` }
    const { session, text } = await stack.api.ok(
      'POST',
      '/v1/runs',
      { content: play(['traceparent']) },
      headers,
    )
    expect(await turnOf(session)).toMatchObject({ traceId, parentSpanId })
    expect(text).toBe(
      `00-${traceId}-${spans.find(({ name }) => name === 'execute_tool traceparent').spanId}-01`,
    )
  })

  test('that fails is marked so, and is logged with its ids and no secret', async () => {
    await stack.api.run('fail', { session: 'failing' })
    const { traceId, status, attributes } = await turnOf('failing')
    expect([status.code, attributes['error.type']]).toEqual([2, 'BAD_REQUEST'])
    const replica = stack.replica('session-store')
    const line = await until('the log line', () =>
      replica.output.split('\n').find((line) => line.includes('ended with an error')),
    )
    expect(JSON.parse(line)).toMatchObject({
      tenant: 'default',
      session: 'failing',
      trace_id: traceId,
      code: 'BAD_REQUEST',
    })
    expect(replica.output).not.toMatch(
      new RegExp(`${API_KEY}|${stack.env.OPENAI_API_KEY}|private-words`),
    )
  })
})

test("metrics count what happened, hold no tenant's data, and are all that the dashboard and alerts name", async () => {
  const scrape = async () => (await fetch(`${stack.api.url}/metrics`)).text()
  const before = await scrape()
  await stack.api.run(play(['echo', { text: 'a' }], ['made-up-tool']), { session: 'measured' })
  const after = await scrape()
  const sample = (text: string, series: string) =>
    Number(
      text
        .split('\n')
        .find((line) => line.startsWith(`${series} `))
        ?.split(' ')
        .at(-1) ?? 0,
    )
  const growth = {
    'drover_turns_total{reason="completed"}': 1,
    drover_step_seconds_count: 3,
    'drover_first_token_seconds_count{provider="openai"}': 3,
    'drover_tokens_total{kind="input"}': 30,
    'drover_tool_calls_total{outcome="ok"}': 1,
    'drover_http_requests_total{route="POST /v1/runs",status="200"}': 1,
  }
  expect(
    Object.fromEntries(
      Object.keys(growth).map((name) => [name, sample(after, name) - sample(before, name)]),
    ),
  ).toEqual(growth)
  expect(before).toContain('drover_model_failures_total{code="QUOTA"} 0')
  expect(after).not.toMatch(/measured|made-up|tenant=/)

  for (const file of ['drover.json', 'alerts.yml']) {
    const named = readFileSync(
      new URL(`../../deploy/dashboard/${file}`, import.meta.url),
      'utf8',
    ).match(/drover_\w+/g)!
    expect(named.filter((name) => !new RegExp(`^${name}[{ ]`, 'm').test(after))).toEqual([])
  }
})
