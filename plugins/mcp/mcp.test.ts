import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { play } from '../../test/fixture/model.ts'
import { freePort, Process, until } from '../../test/fixture/processes.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

const official = (name: string) =>
  createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`)
const AWKWARD = join(import.meta.dirname, '../../test/fixture/mcp-server.ts')
/** server-everything has no option for its address, and would listen on every interface. */
const ON_LOOPBACK = `data:text/javascript,import { Server } from 'node:net'; const { listen } = Server.prototype;
  Server.prototype.listen = function (port, ready) { return listen.call(this, port, '127.0.0.1', ready) }`

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'drover-mcp-')))
const ports = { everything: await freePort(), late: await freePort() }
let stack: Stack
let everything: Process
let late: Process | undefined

async function startEverything() {
  const args = ['--import', ON_LOOPBACK, official('everything'), 'streamableHttp']
  everything = new Process(process.execPath, args, { env: { PORT: `${ports.everything}` } })
  await everything.until('server-everything', () => everything.output.includes('listening'))
}

beforeAll(async () => {
  await startEverything()
  const command = process.execPath
  const tools = [
    'echo',
    'get-sum',
    'get-tiny-image',
    'get-structured-content',
    'trigger-long-running-operation',
  ]
  const servers = {
    piped: { command, args: [official('everything')], tools },
    remote: { url: `http://127.0.0.1:${ports.everything}/mcp`, tools },
    disk: {
      command,
      args: [official('filesystem'), folder],
      concurrencySafe: ['read_*'],
      idempotent: ['read_*'],
    },
    // No server starts within this probe, so the previous protocol is always tried first.
    odd: { command, args: [AWKWARD], env: { GIVEN: 1 }, probeMs: 1 },
    late: {
      url: `http://127.0.0.1:${ports.late}/mcp`,
      headers: { authorization: 'Bearer letmein' },
      optIn: true,
    },
    missing: { command: './no-such-program' },
  }
  const rows = Object.entries(servers).map(([id, config]) => ({
    id,
    name: 'drover-harness/mcp',
    config: { startMs: 80_000, ...config },
  }))
  const patient = {
    id: 'patient',
    name: 'drover-harness/agent',
    config: { tools: { allow: ['mcp__late__*'] } },
  }
  stack = await startStack({ patch: [{ insert: [...rows, patient] }], env: { USER: 'somebody' } })
})
afterAll(async () => {
  await Promise.all([stack?.stop(), everything?.kill(), late?.kill()])
  rmSync(folder, { recursive: true })
})

async function call(name: string, args: object = {}, agent?: string) {
  const { session } = await stack.api.run(play([`mcp__${name}`, args]), { agent })
  return { session, ...(await stack.api.event(session, 'tool/result')).data }
}

/** Resolves once the call has shown progress to a live client. */
async function startLongCall(server: string) {
  const { id: session } = await stack.api.ok('POST', '/v1/sessions', {})
  const stream = await stack.api.follow(session)
  const run = await stack.api.start(
    play([`mcp__${server}__trigger-long-running-operation`, { duration: 100, steps: 1000 }]),
    {
      session,
    },
  )
  await until('progress', () =>
    stream.items.some(({ type, data }) => type === 'tool/progress' && data.text.includes('/1000')),
  )
  stream.close()
  return run
}

async function offered(agent?: string): Promise<string[]> {
  await stack.api.run('hello', { agent })
  return stack.model.requests.at(-1)!.body.tools?.map((tool) => tool.function.name) ?? []
}

test('a server that was down at the start stopped nothing, and its tools appear once it is up', async () => {
  expect(stack.replica('tool-executor').output).toMatch(/missing.*is unreachable.*ENOENT/)
  expect(await offered('patient')).toEqual([])
  late = new Process(process.execPath, [AWKWARD, `${ports.late}`])
  await expect.poll(() => offered('patient'), { interval: 250 }).toContain('mcp__late__a_b')
  expect((await call('late__a_b', {}, 'patient')).content).toBe('ran a_b')
  const prompt = () => stack.model.requests.at(-1)!.body.messages[0]!.content
  expect(prompt()).toContain('"late" says this about its tools:\nMind the gap.')
  expect(await offered()).not.toContain('mcp__late__a_b')
  expect(prompt()).not.toContain('"late" says')
})

describe.each([
  ['stdio', 'piped'],
  ['Streamable HTTP', 'remote'],
])('server-everything over %s', (_, server) => {
  test('runs calls whose arguments fit its schemas, each at most once', async () => {
    const sum = await call(`${server}__get-sum`, { a: 2, b: 40 })
    expect(sum).toMatchObject({ isError: false, content: expect.stringContaining('42') })
    expect(await stack.api.events(sum.session, 'tool/start')).toHaveLength(1)
    expect(await call(`${server}__get-sum`, { a: 'two', b: 40 })).toMatchObject({
      code: 'INVALID_ARGUMENTS',
      content: expect.stringContaining('a: must be number'),
    })
    expect(
      (await call(`${server}__get-structured-content`, { location: 'Chicago' })).content,
    ).toContain('temperature')
  })

  test('returns images, which the log keeps as blobs', async () => {
    const { content } = await call(`${server}__get-tiny-image`)
    expect(content).toContainEqual({
      type: 'image',
      mediaType: 'image/png',
      blob: expect.any(String),
    })
  })

  test('shows progress live, and stops on a cancel', async () => {
    const run = await startLongCall(server)
    const { session } = run
    await stack.api.ok('POST', `/v1/sessions/${session}/cancel`)
    expect((await stack.api.outcome(run.id)).reason).toBe('cancelled')
    expect((await stack.api.event(session, 'tool/result')).data.code).toBe('CANCELLED')
  })
})

test('server-filesystem writes and reads, and only what the operator calls idempotent goes unclaimed', async () => {
  const path = join(folder, 'note.txt')
  const { session, text } = await stack.api.run(
    play(
      ['mcp__disk__write_file', { path, content: 'héllo' }],
      ['mcp__disk__read_text_file', { path }],
    ),
  )
  expect(readFileSync(path, 'utf8')).toBe('héllo')
  expect(text).toMatch(/\nhéllo$/)
  expect(await stack.api.events(session, 'tool/start')).toHaveLength(1)
})

describe('a server', () => {
  test('has every page of its tools listed under names that providers take, less one that takes no object', async () => {
    const names = (await offered()).filter((name) => name.startsWith('mcp__odd__'))
    expect(names).toHaveLength(12)
    expect(names.filter((name) => !/^[\w-]{1,64}$/.test(name))).toEqual([])
    const alike = names.filter((name) => /__(a_b|xxx)/.test(name))
    const { text } = await stack.api.run(play(alike.map((name): [string] => [name])))
    expect(text.split('\n')).toEqual(['ran a_b', 'ran a.b', `ran ${'x'.repeat(70)}`])
    expect(stack.replica('tool-executor').output).toMatch(/broken.*is left out/)
  })

  test('has arguments checked against its recursive schema, and its errors passed to the model', async () => {
    expect((await call('odd__tree', { size: 1, next: { size: 2, next: {} } })).code).toBe(
      'INVALID_ARGUMENTS',
    )
    expect((await call('odd__tree', { size: 1, next: { size: 2 } })).content).toBe('ran tree')
    expect(await call('odd__fail')).toMatchObject({ isError: true, content: 'ran fail' })
  })

  test.each(['bare', 'schemaless', 'dangling', 'nulls'])(
    'can list the tool %s, though it is off the specification',
    async (name) => {
      expect((await call(`odd__${name}`, { a: 1 })).content).toBe(`ran ${name}`)
    },
  )

  test("gets nothing of the worker's environment but PATH", async () => {
    expect((await call('odd__variables')).content).toBe('GIVEN PATH')
  })

  test('can add a tool while it runs', async () => {
    await call('odd__grow')
    await expect.poll(() => offered()).toContain('mcp__odd__grown')
  })

  test('that dies in a call is started again, and the call is not repeated', async () => {
    expect((await call('odd__crash')).code).toBe('TOOL_OUTCOME_UNKNOWN')
    expect((await call('odd__a_b')).content).toBe('ran a_b')
    expect(stack.effects()).toEqual(['crash'])
  })

  test('over HTTP that dies in a call ends the call, and is called again once it is back', async () => {
    const { session } = await startLongCall('remote')
    await everything.kill()
    expect((await stack.api.event(session, 'tool/result')).data.code).toBe('TOOL_OUTCOME_UNKNOWN')
    expect((await call('remote__echo', { message: 'anybody?' })).code).toBe('TOOL_UNAVAILABLE')
    await startEverything()
    expect((await call('remote__echo', { message: 'again' })).content).toBe('Echo: again')
  })
})
