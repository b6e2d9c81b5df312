import { exec, execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Parser } from '@asyncapi/parser'
import { Drover } from '@drover/client'
import { SCOPES } from '@drover/contracts/http'
import { validate } from '@readme/openapi-parser'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { z } from 'zod'
import { asyncApiDocument } from '../docs/asyncapi.ts'
import { restartApi } from '../fixture/interruptions.ts'
import { obey, play } from '../fixture/model.ts'
import { API_KEY, MAIN, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const root = join(import.meta.dirname, '../..')
let stack: Stack
let url: string
let drover: Drover

beforeAll(async () => {
  const insert = [
    { id: 'careful', name: 'drover-harness/agent', config: { tools: { ask: ['effect'] } } },
  ]
  stack = await startStack({
    env: { DROVER_CREDENTIALS_KEY: 'k'.repeat(32) },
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

describe('the SDK', () => {
  test('gives typed output', async () => {
    stack.model.script = () => '{"total":3}'
    const outcome = await drover.run({
      content: 'count',
      output: z.object({ total: z.number(), unit: z.string().default('rows') }),
    })
    expect(outcome).toMatchObject({ reason: 'completed', output: { total: 3, unit: 'rows' } })
  })

  test('waits for an outcome on the server, which gives the status once the wait is over', async () => {
    const gate = randomUUID()
    const { id } = await drover
      .asUser('ann')
      .start({ content: play(['effect', { text: 'done', gate }]) })
    const wait = (user: string, seconds: number) =>
      stack.api.as(user).send('GET', `/v1/runs/${id}`, undefined, { prefer: `wait=${seconds}` })
    let requests = 0
    const counted = new Drover({
      url,
      key: API_KEY,
      fetch(...request) {
        requests++
        return fetch(...request)
      },
    })
    const outcome = counted.outcome(id)
    expect((await wait('bob', 60)).status).toBe(404)
    expect((await wait('ann', 1)).body).toMatchObject({ status: 'accepted' })
    const waiting = wait('ann', 60)
    stack.open(gate)
    expect((await waiting).body).toMatchObject({ status: 'finished', text: 'done' })
    expect(await outcome).toMatchObject({ reason: 'completed', text: 'done' })
    expect(requests).toBeLessThan(4)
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
      await restartApi(stack, () => stack.open(gate))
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

  test('every route in /docs has a group, a summary and an example that it accepts', async () => {
    const { paths } = await (await fetch(`${url}/openapi.json`)).json()
    const page = await (await fetch(`${url}/docs`)).text()
    const { key } = await stack.api.ok('POST', '/v1/keys', {
      name: 'reader',
      tenant: 'docs',
      scopes: SCOPES,
    })
    const cwd = mkdtempSync(join(stack.dir, 'docs-'))
    const created = { agent: 'default', workspace: { kind: 'own' } }
    const first = {
      session: 'old',
      seq: 1,
      type: 'session/created',
      time: new Date(),
      data: created,
    }
    writeFileSync(join(cwd, 'session.jsonl'), JSON.stringify(first))
    writeFileSync(join(cwd, 'report.csv'), 'a,b')
    const env = {
      PATH: process.env.PATH,
      DROVER_URL: url,
      DROVER_API_KEY: key,
      BLOB: '0'.repeat(64),
      SEQ: '1',
      TURN: '1',
      FILE: 'a',
      OWNER: 'user:a',
      AGENT: 'default',
      MODEL: 'default',
      CHAT: 'a',
    }
    for (const [path, operations] of Object.entries<any>(paths))
      for (const [method, { tags, summary, requestBody, ...rest }] of Object.entries<any>(
        operations,
      )) {
        const [route, { source }] = [`${method} ${path}`, rest['x-codeSamples'][0]]
        expect(tags, route).not.toEqual(['Plugins'])
        expect(summary, route).toBeTruthy()
        expect(source.includes(' -d '), route).toBe(requestBody !== undefined)
        expect(page.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))).toContain(source)
        // A stream has no end, so it is not run.
        if (source.includes(' -N ')) continue
        const command = `${source} -s -o /dev/null -w ' %{http_code} '`
        const { stdout } = await promisify(exec)(command, {
          cwd,
          env: { ...env, ID: randomUUID(), NAME: randomUUID() },
        })
        // An id of the example's choosing may name nothing, but nothing may be malformed.
        expect
          .soft(stdout, route)
          .toMatch(path.includes('{') ? / (2\d\d|403|404) / : / (2\d\d|403) /)
      }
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
        // The examples import client libraries, which only the tests' package declares.
        cwd: import.meta.dirname,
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

  test('drover show says how to answer only the calls that still wait', async () => {
    const session = 'hints'
    const hints = async () => (await sh(`drover show ${session}`)).match(/^\? .*/gm)
    const content = play(
      ['effect', { text: 'hinted' }],
      ['ask_user_question', { questions: [{ question: 'Why?' }] }],
    )
    const run = await drover.start({ session, agent: 'careful', content })
    const { id } = (await stack.api.event(session, 'approval/asked')).data
    expect(await hints()).toEqual([`? Needs an approval: drover approve ${id}`])

    await drover.decide(id, { decision: 'allow' })
    await stack.api.event(session, 'tool/parked')
    expect(await hints()).toEqual(['? Needs an answer: drover chat hints'])

    await drover.session(session).cancel()
    await drover.outcome(run.id)
    expect(await hints()).toBeNull()
  })

  test('a short command does not load zod', async () => {
    const hook = `import { registerHooks } from 'node:module'
      registerHooks({ resolve: (name, from, next) => next(name === 'zod' ? 'refused' : name, from) })`
    const args = ['--import', `data:text/javascript,${encodeURIComponent(hook)}`, MAIN]
    for (const command of [['list'], ['caps'], ['schedules', 'list']]) {
      const { stdout } = await promisify(execFile)(
        process.execPath,
        [...args, ...command, '--json'],
        {
          env: { ...stack.env, DROVER_URL: url },
        },
      )
      expect(JSON.parse(stdout)).toHaveProperty('items')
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
