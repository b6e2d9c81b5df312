import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { HttpAgent } from '@ag-ui/client'
import { Parser } from '@asyncapi/parser'
import { Drover } from '@drover/client/index'
import { validate } from '@readme/openapi-parser'
import OpenAI from 'openai'
import { Webhook } from 'standardwebhooks'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { z } from 'zod'
import { asyncApiDocument } from '../docs/asyncapi.ts'
import { obey, play } from '../fixture/model.ts'
import { freePort } from '../fixture/processes.ts'
import { API_KEY, MAIN, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const root = join(import.meta.dirname, '../..')
const SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`
let stack: Stack
let url: string
let drover: Drover
let hookPort: number

beforeAll(async () => {
  hookPort = await freePort()
  const insert = [
    { id: 'careful', name: 'drover-harness/agent', config: { tools: { ask: ['effect'] } } },
    {
      id: 'hook',
      name: 'drover-harness/webhook',
      config: { url: `http://127.0.0.1:${hookPort}/in`, secret: SECRET },
    },
  ]
  stack = await startStack({
    processes: [['api'], ['session-store', 'agent-loop', 'llm-gateway', 'tool-executor']],
    patch: [
      TEST_TOOLS,
      { insert },
      { id: 'http', config: { allowedOrigins: ['https://App.example:443/'] } },
    ],
  })
  url = stack.api.url
  drover = new Drover({ url, key: API_KEY })
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(() => stack?.stop())

async function restartApi(meanwhile?: () => unknown) {
  const { port } = stack.replica('api')
  await stack.replica('api').kill()
  await meanwhile?.()
  await (await stack.spawn(['api'], { DROVER_PORT: `${port}` })).ready()
}

/** The first attempt writes "draft", and is cut once `seen` resolves. The second answers with `final`. */
function cutOnce(seen: Promise<unknown>, final: string) {
  let attempts = 0
  stack.model.script = ({ response }) =>
    attempts++ > 0 ? final : { text: 'draft', hold: seen.then(() => void response.destroy()) }
}

describe('the SDK', () => {
  test('gives typed output', async () => {
    stack.model.script = () => '{"total":3}'
    const outcome = await drover.run({
      content: 'count',
      output: z.object({ total: z.number(), unit: z.string().default('rows') }),
    })
    expect(outcome).toMatchObject({ reason: 'completed', output: { total: 3, unit: 'rows' } })
  })

  test('moves files, decides approvals and reports refusals', async () => {
    const session = await drover.create({ agent: 'careful' })
    await session.writeFile('a dir/100% ü?.txt', 'kept')
    expect(await (await session.readFile('a dir/100% ü?.txt')).text()).toBe('kept')
    expect(await session.listFiles('a dir')).toMatchObject([{ path: 'a dir/100% ü?.txt', size: 4 }])
    await expect(session.readFile('../events')).rejects.toMatchObject({ name: 'ApiError' })

    await session.send(play(['effect', { text: 'approved' }]))
    await expect.poll(() => drover.approvals({ session: session.id })).toHaveLength(1)
    await drover.decide((await drover.approvals({ session: session.id }))[0].id, {
      decision: 'allow',
    })
    await session.whenIdle()
    expect(stack.effects()).toContain('approved')
    await expect(drover.session('nobody').send('x')).rejects.toMatchObject({
      status: 404,
      code: 'SESSION_NOT_FOUND',
    })
  })

  test('loses and repeats nothing while API replicas are killed under it', async () => {
    const session = await drover.create()
    const seen: any[] = []
    const reading = (async () => {
      for await (const event of session.events())
        if (seen.push(event) && event.type === 'turn/end') break
    })()
    const running = drover.run({
      session: session.id,
      content: play(
        ['effect', { text: 'sdk-1', gate: 'sdk-1' }],
        ['effect', { text: 'sdk-2', gate: 'sdk-2' }],
      ),
    })
    for (const gate of ['sdk-1', 'sdk-2']) {
      await expect.poll(() => stack.effects()).toContain(gate)
      await restartApi(() => stack.open(gate))
    }
    expect((await running).text).toBe('sdk-1\nsdk-2')
    await reading
    expect(seen).toEqual(await stack.api.events(session.id))
    expect(seen.filter(({ type }) => type === 'inbox/added')).toHaveLength(1)
  })
})

test('lets pages on a listed origin, and on no other, send requests and read replies, refusals and streams', async () => {
  const { session } = await drover.run({ content: 'hi' })
  const preflight = {
    'access-control-request-method': 'PUT',
    'access-control-request-headers': 'authorization',
  }
  for (const [origin, allowed] of [
    ['https://app.example', 'https://app.example'],
    ['https://other.example', null],
  ] as const) {
    const replies = [
      await fetch(`${url}/v1/sessions/${session}/files/a`, {
        method: 'OPTIONS',
        headers: { origin, ...preflight },
      }),
      await fetch(`${url}/v1/sessions`, { headers: { origin } }),
      await stack.api.fetch('GET', `/v1/sessions/${session}/events`, undefined, {
        origin,
        accept: 'text/event-stream',
      }),
    ]
    await replies[2]!.body!.cancel()
    expect(
      replies.map(({ status, headers }) => [status, headers.get('access-control-allow-origin')]),
    ).toEqual([204, 401, 200].map((status) => [status, allowed]))
    expect(replies[0]!.headers.get('access-control-allow-methods')).toContain('PUT')
  }
})

describe("OpenAI's client", () => {
  const client = () => new OpenAI({ baseURL: `${url}/v1`, apiKey: API_KEY })
  const ask = (content: string) => ({
    model: 'default',
    messages: [{ role: 'user' as const, content }],
  })

  test('lists agents as models, and passes on the conversation', async () => {
    expect((await client().models.list()).data.map(({ id }) => id)).toEqual(
      expect.arrayContaining(['default', 'careful']),
    )
    const messages: any = [
      { role: 'system', content: 'Be kind.' },
      { role: 'user', content: 'One' },
      { role: 'assistant', content: 'Two' },
      { role: 'user', content: 'Three' },
    ]
    const { choices, usage } = await client().chat.completions.create({
      model: 'default',
      messages,
    })
    expect(choices).toMatchObject([
      {
        finish_reason: 'stop',
        message: { content: expect.stringMatching(/Be kind.*One.*Two.*Three$/s) },
      },
    ])
    expect(usage?.total_tokens).toBe(15)
  })

  test('streams a turn with tools, and continues its session', async () => {
    stack.model.script = (request) =>
      request.results.length > 0
        ? 'Found.'
        : { text: 'Looking.', calls: [{ name: 'echo', arguments: { text: 'x' } }] }
    const final = await client()
      .chat.completions.stream({ ...ask('find'), stream_options: { include_usage: true } })
      .finalChatCompletion()
    expect(final).toMatchObject({
      choices: [{ message: { content: 'Looking.\n\nFound.' } }],
      usage: { total_tokens: 30 },
    })
    const { session } = await drover.status(final.id)
    await client().chat.completions.create(ask('again'), { headers: { 'drover-session': session } })
    expect(await stack.api.events(session, 'turn/end')).toHaveLength(2)
  })

  test.each([
    ['goes on if a retry says the same', 'draft, and more', 'draft, and more'],
    ['fails if it says something else', 'other words', 'REPLY_RESTARTED'],
  ])('%s as was already streamed', async (_, final, expected) => {
    const seen = Promise.withResolvers<void>()
    cutOnce(seen.promise, final)
    const stream = client()
      .chat.completions.stream(ask('write'))
      .on('content', (delta) => delta && seen.resolve())
    expect(await stream.finalContent().catch((error) => error.code)).toBe(expected)
  })

  test('leaves no image behind once its session is deleted', async () => {
    const content = [
      { type: 'image_url' as const, image_url: { url: 'data:image/png;base64,iVBORw0KGgo=' } },
    ]
    const { id } = await client().chat.completions.create({
      model: 'default',
      messages: [{ role: 'user', content }],
    })
    expect(await stack.query('select name from blobs')).toHaveLength(1)
    await drover.session((await drover.status(id)).session).delete()
    await expect.poll(() => stack.query('select name from blobs')).toEqual([])
  })

  test('is told what cannot be honoured, and does not run a failed turn again', async () => {
    await expect(
      client().chat.completions.create({ ...ask('x'), temperature: 0 }),
    ).rejects.toMatchObject({
      status: 400,
      code: 'UNSUPPORTED_PARAMETER',
      message: expect.stringContaining('temperature'),
    })
    await expect(
      client().chat.completions.create({ ...ask('x'), model: 'gpt-5.1' }),
    ).rejects.toMatchObject({
      status: 404,
      code: 'AGENT_NOT_FOUND',
    })
    stack.model.script = () => ({ status: 401 })
    await expect(client().chat.completions.create(ask('doomed'))).rejects.toMatchObject({
      status: 502,
      code: 'AUTHENTICATION',
    })
    expect(stack.model.requests.filter(({ prompt }) => prompt === 'doomed')).toHaveLength(1)
  })
})

describe("AG-UI's client", () => {
  const connect = (name: string, content: string) =>
    new HttpAgent({
      url: `${url}/v1/ag-ui/${name}`,
      headers: { authorization: `Bearer ${API_KEY}` },
      initialMessages: [{ id: 'm1', role: 'user', content }],
    })

  test('gets reasoning and tool calls, and an approval as an interrupt', async () => {
    stack.model.script = ({ results }) =>
      results.length > 0
        ? 'Done.'
        : { reasoning: 'Hmm.', calls: [{ name: 'effect', arguments: { text: 'ag-ui' } }] }
    const agent = connect('careful', 'act')
    await agent.runAgent()
    expect(agent.pendingInterrupts).toMatchObject([{ reason: 'tool_call' }])
    expect(stack.effects()).not.toContain('ag-ui')
    await agent.runAgent({
      resume: [
        {
          interruptId: agent.pendingInterrupts[0].id,
          status: 'resolved',
          payload: { approved: true },
        },
      ],
    })
    expect(agent.messages).toMatchObject([
      { role: 'user' },
      { role: 'reasoning', content: 'Hmm.' },
      {
        role: 'assistant',
        toolCalls: [{ function: { name: 'effect', arguments: '{"text":"ag-ui"}' } }],
      },
      { role: 'tool', content: 'ag-ui' },
      { role: 'assistant', content: 'Done.' },
    ])

    stack.model.script = obey
    agent.addMessage({ id: 'm2', role: 'user', content: 'thanks' })
    expect((await agent.runAgent()).newMessages).toMatchObject([{ content: 'You said: thanks' }])
  })

  test("gets a subagent's approval as an interrupt too", async () => {
    const agent = connect(
      'careful',
      play(['subagent', { description: 'act', prompt: play(['effect', { text: 'delegated' }]) }]),
    )
    await agent.runAgent()
    await agent.runAgent({
      resume: [
        {
          interruptId: agent.pendingInterrupts[0].id,
          status: 'resolved',
          payload: { approved: true },
        },
      ],
    })
    expect(agent.messages.at(-1)?.content).toContain('delegated')
    expect(stack.effects()).toContain('delegated')
  })

  test('drops the text of an attempt that failed', async () => {
    const seen = Promise.withResolvers<void>()
    cutOnce(seen.promise, 'final')
    const agent = connect('default', 'write')
    await agent.runAgent({}, { onTextMessageContentEvent: () => seen.resolve() })
    expect(agent.messages.map(({ content }) => content)).toEqual(['write', 'final'])
  })
})

test('a webhook arrives, signed, after its receiver and then its sender were down', async () => {
  const { session } = await drover.start({
    agent: 'careful',
    content: play(['effect', { text: 'hooked' }]),
  })
  const asked = await stack.api.event(session, 'approval/asked')
  await drover.decide(asked.data.id, { decision: 'deny' })
  await stack.api.event(session, 'turn/end')

  const received: any[] = []
  const receiver = createServer(async (request, response) => {
    received.push(new Webhook(SECRET).verify(await text(request), request.headers as any))
    response.end()
  })
  await restartApi(() => once(receiver.listen(hookPort, '127.0.0.1'), 'listening'))
  const types = () => [
    ...new Set(received.filter(({ data }) => data.session === session).map(({ type }) => type)),
  ]
  await expect.poll(types).toEqual(['approval.asked', 'turn.finished'])
  expect(received.find(({ data }) => data.session === session).data).toMatchObject({
    id: asked.data.id,
    tenant: 'default',
    name: 'effect',
  })
  receiver.close().closeAllConnections()
})

describe('the descriptions', () => {
  const pretty = (document: unknown) => `${JSON.stringify(document, null, 1)}\n`

  test('OpenAPI is valid, and the committed copy is current', async () => {
    const document = await (await fetch(`${url}/openapi.json`)).json()
    await expect(pretty(document)).toMatchFileSnapshot(join(root, 'docs/openapi.json'))
    expect(await validate(document)).toMatchObject({ valid: true })
    const page = await (await fetch(`${url}/docs`)).text()
    expect(page).toContain('/v1/sessions/{id}/events')
    expect(page).not.toMatch(/<script|(src|href)="http/)
  })

  test('AsyncAPI is valid, and the committed copy is current', async () => {
    await expect(pretty(asyncApiDocument())).toMatchFileSnapshot(join(root, 'docs/asyncapi.json'))
    const { document, diagnostics } = await new Parser().parse(asyncApiDocument() as any)
    expect(diagnostics.filter(({ severity }) => severity === 0)).toEqual([])
    expect(
      document
        ?.channels()
        .all()
        .map((channel) => channel.address()),
    ).toContain('drover.requests.{tenant}')
  })
})

describe('from a shell', () => {
  let bin: string
  beforeAll(() => {
    bin = join(stack.dir, 'bin')
    mkdirSync(bin, { recursive: true })
    writeFileSync(join(bin, 'drover'), `#!/bin/sh\nexec "${process.execPath}" "${MAIN}" "$@"\n`, {
      mode: 0o755,
    })
  })

  async function sh(script: string) {
    return (
      await promisify(execFile)('sh', ['-c', script], {
        cwd: root,
        env: { ...stack.env, PATH: `${bin}:${process.env.PATH}`, DROVER_URL: url },
      })
    ).stdout
  }

  const examples = [
    ...readFileSync(join(root, 'docs/api.md'), 'utf8').matchAll(
      /^## (.+)\n(?:(?!#).*\n)*?```(sh|js)\n([\s\S]+?)```/gm,
    ),
  ]

  test('docs/api.md has a working call for each interface', async () => {
    expect(examples.map(([, title]) => title)).toHaveLength(7)
    for (const [, title, language, code] of examples) {
      const module = code.replace('drover-harness/client', join(root, 'libs/client/src/index.ts'))
      const output = await sh(
        language === 'sh'
          ? code.replace('--max-time 3', '--max-time 1 --retry 60')
          : `"${process.execPath}" --input-type=module <<'END'\n${module}END`,
      )
      expect(output, title).toContain(title.startsWith('Server') ? 'Hello' : 'You said: Hello')
    }
  })

  test('the CLI drives a running deployment', async () => {
    await drover.start({
      session: 'cli',
      agent: 'careful',
      content: play(['effect', { text: 'from-cli' }]),
    })
    const { id } = (await stack.api.event('cli', 'approval/asked')).data
    expect(await sh('drover approve')).toContain(`${id}  in cli\n  effect {"text":"from-cli"}`)
    expect(await sh(`drover approve ${id} && printf 'one\\ntwo\\n' | drover chat cli`)).toBe(
      'Allowed.\nYou said: one\nYou said: two\n',
    )
    const [shown, listed, forked] = await Promise.all([
      sh('drover show cli'),
      sh('drover list --json --search cli --limit 5000'),
      sh('drover fork cli'),
    ])
    expect(shown).toMatch(/→ effect.*> two\nYou said: two/s)
    expect(JSON.parse(listed).items).toContainEqual(
      expect.objectContaining({ id: 'cli', state: 'idle' }),
    )
    expect(await sh(`drover export ${forked}`)).toContain('You said: two')
    await expect(sh('DROVER_API_KEY=4f1c… drover list')).rejects.toMatchObject({
      stderr: expect.stringMatching(/^drover: .*ASCII/),
    })
    await expect(sh('drover cancel nobody')).rejects.toMatchObject({
      code: 1,
      stderr: 'drover: there is no session "nobody"\n',
    })
  })
})
