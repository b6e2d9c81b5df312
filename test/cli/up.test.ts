import { once } from 'node:events'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { connect } from '@nats-io/transport-node'
import { Redis } from 'ioredis'
import pg from 'pg'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { Api } from '../fixture/api.ts'
import { play, startModel } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { DROVER, Home, isAlive } from './home.ts'

const model = await startModel()
const user = new Home(model)
let up: ReturnType<Home['start']>
let api: Api

const PLUGIN = `
import { existsSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Context, defineTool, z } from 'drover-harness/plugin'
import { word } from './word.ts'
export const service = 'tool-executor'
export const inject = ['tools']
export const Config = z.strictObject({ name: z.string() })
export function apply(ctx: Context, { name }: { name: string }): void {
  if (name === 'fail') throw new Error('it will not start')
  if (name === 'careless') Promise.reject(new Error('nobody waits for this'))
  ctx.tools.register(defineTool({
    name: 'greet', description: 'Greets', input: z.object({ gate: z.string().optional() }),
    async execute({ gate }) {
      if (gate) writeFileSync(gate + '.reached', '')
      while (gate && !existsSync(gate)) await sleep(10)
      return word + ' ' + name
    },
  }))
}`

const setPatch = (config: object) =>
  user.write('patch.yml', [{ insert: [{ id: 'greet', name: './greet.ts', config }] }])
const greeting = async () => (await api.run(play(['greet']))).text

async function startUp() {
  up = user.start(['up', '--patch', join(user.dir, 'patch.yml')], {
    env: { DROVER_DRAIN_SECONDS: '0.1' },
  })
  await up.shows('#key=')
  const [, url, key] = /(http:\S+)\/#key=(\w+)\n/.exec(up.stdout)!
  api = new Api(url!, key!)
}

async function change(edit: () => unknown, outcome = 'reloaded: new work') {
  const before = up.stderr.split(outcome).length
  edit()
  await up.shows(outcome, before)
}

beforeAll(() => {
  user.write('package.json', { type: 'commonjs' })
  user.write('greet.ts', PLUGIN)
  user.write('word.ts', "export const word: string = 'Hello'")
  setPatch({ name: 'one' })
  return startUp()
})
afterAll(async () => {
  await user.remove()
  model.stop()
})

describe('drover up', () => {
  // The options of `script` differ elsewhere.
  it.runIf(process.platform === 'linux')(
    "leaves the approval of a killed run's subagent to the next run",
    async () => {
      const careful = user.write('careful.yml', [
        { id: 'default', config: { tools: { ask: ['bash'] } } },
      ])
      const TASK = play([
        'subagent',
        { description: 'Helps', prompt: play(['bash', { command: 'true' }]) },
      ])
      const command = 'echo "pid $$"; exec "$DROVER" run --session left --patch "$PATCH" "$TASK"'
      const terminal = user.start(['-qec', command, '/dev/null'], {
        program: ['script'],
        env: { DROVER, PATCH: careful, TASK },
      })
      await terminal.shows('Allow this call?')
      process.kill(Number(/pid (\d+)/.exec(terminal.stdout)![1]), 'SIGKILL')
      await terminal.done
      const [{ id }] = (await api.ok('GET', '/v1/approvals?session=left')).items
      const refused = await api.send('POST', `/v1/approvals/${id}`, { decision: 'allow' })
      expect(refused.body).toMatchObject({
        status: 409,
        detail: expect.stringContaining('drover run --session'),
      })
      expect(await user.drover(['run', '--session', 'left', 'next'])).toMatchObject({
        code: 0,
        stdout: 'You said: next\n',
      })
      expect((await api.event('left', 'tool/result')).data.content).toContain('no terminal')
    },
  )

  it('keeps its servers behind passwords that only its user can read', async () => {
    const { nats, postgres, redis } = user.servers()
    await expect(connect({ servers: `127.0.0.1:${nats.port}` })).rejects.toThrow(/authorization/i)
    await expect(
      new pg.Client(`postgres://drover:guess@127.0.0.1:${postgres.port}/postgres`).connect(),
    ).rejects.toThrow(/password/)
    const client = new Redis(redis.port, '127.0.0.1')
    expect(String(await once(client, 'error'))).toMatch(/NOAUTH/)
    client.disconnect()
    for (const name of ['servers', 'up.json'])
      expect(statSync(join(user.home, name)).mode & 0o077).toBe(0)
    for (const { pid, password } of existsSync('/proc') ? [nats, postgres, redis] : []) {
      expect(readFileSync(`/proc/${pid}/cmdline`, 'utf8')).not.toContain(password)
    }
  })

  it('shares its database with a run beside it, and nothing else', async () => {
    const { stdout } = await user.drover(['run', '--session', 'beside', play(['greet'])], {
      env: { OPENAI_API_KEY: 'key-of-the-run' },
    })
    expect(stdout).not.toContain('Hello')
    expect(model.requests.at(-1)!.headers.authorization).toBe('Bearer key-of-the-run')
    expect(await api.events('beside', 'turn/end')).toHaveLength(1)
    expect(await greeting()).toBe('Hello one')
  })

  it('applies a changed patch live, while a running call finishes under the old tree', async () => {
    const gate = join(user.dir, 'gate')
    const running = api.run(play(['greet', { gate }]))
    await until('the call', () => existsSync(`${gate}.reached`))
    await change(() => setPatch({ name: 'two' }))
    expect(await greeting()).toBe('Hello two')
    user.write('gate', '')
    expect((await running).text).toBe('Hello one')
  })

  it('imports a changed file again, and reloads on SIGHUP', async () => {
    await change(() => user.write('word.ts', "export const word = 'Goodbye'"))
    expect(await greeting()).toBe('Goodbye two')
    await change(() => up.child.kill('SIGHUP'))
  })

  it('keeps the old tree if a row is wrong or cannot start, and outlives a careless plugin', async () => {
    await change(() => setPatch({ name: 3 }), 'patch.yml, row "greet": config: name:')
    await change(() => setPatch({ name: 'fail' }), 'it will not start')
    expect(await greeting()).toBe('Goodbye two')
    await change(() => setPatch({ name: 'careless' }))
    await up.shows('nobody waits for this')
    expect(await greeting()).toBe('Goodbye careless')
  })

  it('says that a port is taken, and leaves the first up its servers', async () => {
    const second = await user.drover(['up'], { env: { DROVER_PORT: new URL(api.url).port } })
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('already in use') })
    expect((await api.run('hi')).reason).toBe('completed')
  })

  it('restarts servers that are killed', async () => {
    const pids = Object.values(user.servers()).map(({ pid }) => pid!)
    for (const pid of pids) process.kill(pid, 'SIGKILL')
    await until('new servers', () =>
      Object.values(user.servers()).every(({ pid }) => pid && !pids.includes(pid)),
    )
    await until(
      'a turn',
      async () =>
        (await api.send('POST', '/v1/runs', { content: 'hi' })).body.reason === 'completed',
    )
  })

  it.runIf(existsSync('/proc'))(
    'recovers from a kill -9 of itself and its daemon, with its data and key, and leaves nothing running',
    async () => {
      const orphans = Object.values(user.servers()).map(({ pid }) => pid!)
      const daemonOf = (pid: number) =>
        Number(/PPid:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1])
      const { key } = api
      const daemon = daemonOf(orphans[0]!)
      up.child.kill('SIGSTOP')
      process.kill(daemon, 'SIGKILL')
      up.child.kill('SIGKILL')
      await startUp()
      expect(api.key).toBe(key)
      expect(await api.events('beside', 'turn/end')).toHaveLength(1)

      const pids = Object.values(user.servers()).map(({ pid }) => pid!)
      up.child.kill('SIGTERM')
      expect((await up.done).code).toBe(0)
      expect(pids.filter(isAlive)).toEqual([])
      expect(await user.drover(['list'])).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('start `drover up`'),
      })
      await expect.poll(() => orphans.filter(isAlive)).toEqual([])
    },
  )
})
