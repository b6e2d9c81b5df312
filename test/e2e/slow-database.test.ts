import pg from 'pg'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import { expectInvariants, patch, startTool } from '../fixture/mid-turn.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

let stack: Stack
let operator: pg.Client
const log = () => stack.replica('session-store').output
const readiness = async () => (await fetch(`${stack.replica('api').url}/readyz`)).text()

function useStack(more: object[] = []) {
  beforeAll(async () => {
    stack = await startStack({ patch: [...patch, ...more] })
    operator = new pg.Client(stack.servers.postgres.url)
    await operator.connect()
  })
  afterEach(() => operator.query('rollback'))
  afterAll(async () => {
    await operator?.end()
    await stack?.stop()
  })
}

async function tenant(name: string) {
  const { key } = await stack.api.ok('POST', '/v1/keys', {
    name,
    tenant: name,
    scopes: ['read', 'run'],
  })
  return new Api(stack.api.url, key)
}

/** Makes PostgreSQL sleep before it stores an event of this type that holds the word. */
function slowDown(type: string, word: string, seconds: number) {
  return operator.query(`
    create function ${word}() returns trigger language plpgsql as 'begin perform pg_sleep(${seconds}); return new; end';
    create trigger ${word} before insert on events for each row
      when (new.type = '${type}' and new.data like '%${word}%') execute function ${word}()`)
}

describe('a locked row', () => {
  useStack([{ id: 'admission', config: { tenants: { narrow: { running: 1 } } } }])

  test('holds up only its own session, however many are locked', async () => {
    const ids = Array.from({ length: 30 }, (_, index) => `locked-${index}`)
    await Promise.all(ids.map((id) => stack.api.ok('POST', '/v1/sessions', { id })))
    const midTurn = await startTool(stack, 'locked')
    await operator.query('begin')
    await operator.query('select from sessions where id = any($1) for update', [
      [...ids, midTurn.session],
    ])
    stack.open('locked')
    const held = ids.map((session) => stack.api.run(session, { session }))
    await until('each to be logged, while other turns go on', async () => {
      const areLogged = [...ids, midTurn.session].every((id) =>
        log().includes(`"session":"${id}","msg":"a session waits for its row`),
      )
      expect((await stack.api.run(play(['echo', { text: 'beside' }]))).text).toBe('beside')
      return areLogged
    })
    expect(await readiness()).toBe('ready\n')
    await operator.query('commit')
    expect((await Promise.all(held)).map(({ text }) => text)).toEqual(
      ids.map((id) => `You said: ${id}`),
    )
    expect((await stack.api.outcome(midTurn.id)).text).toBe('locked')
    await expectInvariants(stack, midTurn)
  })

  test('does not keep the place of the turns queued behind it', async () => {
    const narrow = await tenant('narrow')
    await narrow.start(play(['effect', { text: 'first', gate: 'first' }]))
    const [locked, behind] = [await narrow.start('locked'), await narrow.start('behind')]
    await operator.query('begin')
    await operator.query('select from sessions where id = $1 for update', [locked.session])
    stack.open('first')
    expect((await narrow.outcome(behind.id)).reason).toBe('completed')
    await operator.query('commit')
    expect((await narrow.outcome(locked.id)).reason).toBe('completed')
  })

  test("does not let deletes use up its tenant's connections", async () => {
    const ids = Array.from({ length: 12 }, (_, index) => `doomed-${index}`)
    await Promise.all(ids.map((id) => stack.api.ok('POST', '/v1/sessions', { id })))
    await operator.query('begin')
    await operator.query('select from sessions where id = any($1) for update', [ids])
    const deletes = ids.map((id) => stack.api.ok('DELETE', `/v1/sessions/${id}`))
    await until(
      'a delete to wait',
      async () => (await stack.query('select from pg_locks where not granted')).length > 0,
    )
    expect((await stack.api.ok('GET', '/v1/sessions')).items.map(({ id }) => id)).toContain(ids[0])
    await operator.query('commit')
    await Promise.all(deletes)
  })
})

describe('slow reads', () => {
  useStack()

  test("of two tenants leave the store ready, and hold up neither their turns nor another tenant's reads", async () => {
    const [first, second, other] = await Promise.all([
      tenant('first'),
      tenant('second'),
      tenant('other'),
    ])
    await operator.query('begin; lock table blobs')
    const slow = [first, second].map(async (api) => {
      const { session } = await api.run('hello')
      return Promise.all(
        Array.from({ length: 20 }, () =>
          api.send('GET', `/v1/sessions/${session}/blobs/${'0'.repeat(64)}`),
        ),
      )
    })
    // Longer than a connection may be silent: they are slow, and must not be taken for lost.
    const waiting = `select from pg_stat_activity where wait_event = 'relation' and query_start < now() - interval '4 s'`
    await until('the reads to be slow', async () => (await stack.query(waiting)).length >= 4)

    for (const api of [other, first]) {
      const { session } = await api.run('one')
      expect((await api.run('two', { session })).text).toBe('You said: two')
    }
    expect((await other.ok('GET', '/v1/sessions')).items).toHaveLength(1)
    expect(await readiness()).toBe('ready\n')
    await operator.query('commit')
    expect((await Promise.all(slow)).flat().map(({ body }) => body.code)).toEqual(
      Array(40).fill('NOT_FOUND'),
    )
    expect(log()).not.toContain('cannot commit')
  })
})

describe("a statement that always exceeds the server's statement_timeout", () => {
  useStack()
  beforeAll(async () => {
    await slowDown('tool/result', 'sluggish', 60)
    await slowDown('assistant/message', 'torpid', 60)
    await stack.query(`alter system set statement_timeout = '500ms'`)
    await stack.query('select pg_reload_conf()')
  })

  test('ends its turn with an error, or replaces its tool result, and is logged', async () => {
    const [reply, tool, beside] = await Promise.all([
      stack.api.run('torpid'),
      stack.api.run(play(['effect', { text: 'sluggish' }])),
      stack.api.run('quick'),
    ])
    expect(reply).toMatchObject({
      reason: 'error',
      error: { code: 'INTERNAL', message: expect.stringContaining('timed out') },
    })
    expect(tool).toMatchObject({
      reason: 'completed',
      text: expect.stringContaining('could not be stored'),
    })
    expect(beside.text).toBe('You said: quick')
    expect(stack.effects()).toEqual(['sluggish'])
    expect(log()).toContain('canceling statement due to statement timeout')
  })

  test('is waited out while it is an outage, in which every commit times out', async () => {
    const run = await startTool(stack, 'patient')
    const timeouts = () =>
      stack.servers.postgres.process.output.split('due to statement timeout').length
    await operator.query('begin; lock table events')
    stack.open('patient')
    await until('the store to go unready', async () =>
      (await readiness()).includes('PostgreSQL does not take commits'),
    )
    stack.servers.postgres.process.output = ''
    await until('many more timeouts', () => timeouts() > 4)
    await operator.query('commit')
    expect((await stack.api.outcome(run.id)).text).toBe('patient')
  })
})

describe("a statement that outlasts the store's own deadline", () => {
  useStack([{ id: 'postgres', config: { statementTimeoutMs: 1500 } }])

  test('is cancelled on the server, fails its request, and holds up no other commit', async () => {
    await slowDown('inbox/added', 'endless', 600)
    const refused = stack.api.send('POST', '/v1/runs', { content: 'endless' })
    const sleeping = async () =>
      (await stack.query(`select from pg_stat_activity where wait_event = 'PgSleep'`)).length
    await until('it to run', sleeping)
    expect((await stack.api.run('beside')).reason).toBe('completed')
    expect((await refused).status).toBe(500)
    expect(await sleeping()).toBe(0)
    expect(log()).toContain('it ran for more than 1500 ms')
  })

  test('is let finish if it is bulk work', async () => {
    const { session } = await stack.api.run('lengthy')
    const archive = await (await stack.api.fetch('GET', `/v1/sessions/${session}/export`)).text()
    await slowDown('inbox/added', 'lengthy', 4)
    await stack.api.ok('POST', '/v1/sessions/import?id=copy', archive, {
      'content-type': 'application/x-ndjson',
    })
    expect(await stack.api.events('copy', 'inbox/added')).toHaveLength(1)
  })
})
