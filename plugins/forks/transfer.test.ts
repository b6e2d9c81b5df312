import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  stack = await startStack({ patch: [TEST_TOOLS] })
})
afterAll(() => stack?.stop())

const PNG = {
  type: 'image',
  mediaType: 'image/png',
  data: Buffer.from('a picture').toString('base64'),
}
const uidOf = async (id: string) =>
  (await stack.query('select uid from sessions where id = $1', [id]))[0].uid
const statusOf = async (path: string) => (await stack.api.send('GET', path)).status

describe('an export', () => {
  const exported = async (id: string) =>
    (await stack.api.fetch('GET', `/v1/sessions/${id}/export`)).text()
  const imported = (text: string, id: string) =>
    stack.api.send('POST', `/v1/sessions/import?id=${id}`, text, {
      'content-type': 'application/x-ndjson',
    })

  test('comes back as a session that goes on, with its times and images, however an editor saved it', async () => {
    await stack.api.run([{ type: 'text', text: 'look' }, PNG], {
      session: 'original',
      metadata: { ticket: 7 },
    })
    const events = await stack.api.events('original')
    const text = await exported('original')
    await stack.api.ok('DELETE', '/v1/sessions/original')

    expect(await imported(`\uFEFF${text.replaceAll('\n', '\r\n\r\n')}`, 'copy')).toMatchObject({
      status: 201,
      body: { id: 'copy' },
    })
    expect((await stack.api.events('copy')).slice(0, events.length)).toEqual(
      events.map((event) => ({ ...event, session: 'copy' })),
    )
    expect(await stack.api.ok('GET', '/v1/sessions/copy')).toMatchObject({
      state: 'idle',
      title: 'look',
      metadata: { ticket: 7 },
    })
    await stack.api.run('and now', { session: 'copy' })
    expect(JSON.stringify(stack.model.requests.at(-1)!.body.messages)).toMatch(
      new RegExp(`${PNG.data}.*You said: look.*and now`),
    )
    expect((await imported(text, 'copy')).body.code).toBe('SESSION_EXISTS')
  })

  test('taken in the middle of a turn is imported with that turn closed, and no tool runs again', async () => {
    await stack.api.start(play(['effect', { text: 'only-once', gate: 'never' }]), {
      session: 'midway',
    })
    await until('the tool to run', () => stack.effects().includes('only-once'))
    expect((await imported(await exported('midway'), 'closed')).status).toBe(201)
    expect((await stack.api.events('closed', 'tool/result'))[0].data.code).toBe(
      'TOOL_OUTCOME_UNKNOWN',
    )
    expect(await stack.api.run('hello', { session: 'closed' })).toMatchObject({
      reason: 'completed',
    })
    expect(stack.effects().filter((effect) => effect === 'only-once')).toHaveLength(1)
  })

  test('cannot bind a directory or a parent, and a broken one is refused by line', async () => {
    await stack.api.run('hello', { session: 'plain' })
    const lines = (await exported('plain')).trimEnd().split('\n')
    const first = JSON.parse(lines[0]!)
    const parent = { session: 'plain', uid: await uidOf('plain'), callId: 'c', agents: [] }
    Object.assign(first.data, { workspace: { kind: 'host', path: stack.dir }, parent })
    await imported([JSON.stringify(first), ...lines.slice(1)].join('\n'), 'edited')
    expect((await stack.api.events('edited'))[0].data).toEqual({
      agent: 'default',
      workspace: { kind: 'own' },
    })

    const broken = {
      'line 3: .*not JSON': lines.with(2, '{"seq":'),
      'line 3: .*seq 3': lines.toSpliced(2, 1),
      'line 2: .*mode': lines.with(1, lines[1]!.replace('followup', 'later')),
      'no events': [],
    }
    for (const [detail, text] of Object.entries(broken))
      expect((await imported(text.join('\n'), 'broken')).body).toMatchObject({
        status: 400,
        detail: expect.stringMatching(detail),
      })
    expect(await statusOf('/v1/sessions/broken')).toBe(404)
  })
})
