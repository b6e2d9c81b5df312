import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { obey, play, startDrover, type TestDrover } from 'drover-harness/testing'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { Jobs } from './jobs.ts'

const dir = mkdtempSync(join(tmpdir(), 'operations-'))
const env = { OPERATIONS_DB: join(dir, 'operations.db'), AUDIT_DB: join(dir, 'audit.db') }
const agent = 'operations'
let drover: TestDrover

beforeAll(async () => {
  execFileSync(process.execPath, ['--no-warnings', join(import.meta.dirname, 'seed.ts')], { env })
  drover = await startDrover({ patches: [new URL('./cordis.patch.yml', import.meta.url)], env })
})
afterAll(async () => {
  await drover?.stop()
  rmSync(dir, { recursive: true })
})

function query(file: string, sql: string, ...values: string[]) {
  using db = new DatabaseSync(file, { timeout: 5000 })
  return db.prepare(sql).all(...values)
}

async function compensate(job: number, decision: 'allow' | 'deny') {
  const run = await drover.client.start({ agent, content: play(['start_compensation', { job }]) })
  const { id } = (await drover.waitFor(run.session, 'approval/asked')).data
  expect(query(env.OPERATIONS_DB, 'select * from compensations where key = ?', id)).toEqual([])
  await drover.client.decide(id, { decision, reason: 'checked with billing' })
  return { ...(await drover.client.outcome(run.id)), key: id }
}

test("lists the caller's own jobs, with secrets redacted", async () => {
  const result = await drover.call('list_failed_jobs', { principal: 'payroll' }, { agent })
  expect(result.content).toBe(
    '1 charge-order-1042: card [card] was charged twice\n2 sync-invoices: login refused for postgres://sync:[password]@billing/main',
  )
  expect(result.presentation).toMatchObject({ kind: 'table' })
  expect(JSON.stringify(result)).not.toMatch(/4111 |s3cret/)
  expect((await drover.call('list_failed_jobs')).code).toBe('UNKNOWN_TOOL')
})

test('compensates once approved, under the idempotency key, and leaves an audit trail', async () => {
  const { session, text, key } = await compensate(1, 'allow')
  const compensation = JSON.parse(text)
  using jobs = new Jobs(env.OPERATIONS_DB)
  expect(jobs.compensate({ tenant: 'default', principal: 'operator' }, 1, key)).toEqual(
    compensation,
  )

  query(env.OPERATIONS_DB, "update compensations set state = 'refunded'")
  expect(
    (await drover.call('read_compensation', { id: compensation.id }, { agent })).content,
  ).toContain('refunded')

  const trail = () =>
    query(env.AUDIT_DB, 'select type, data from trail where session = ? order by seq', session)
  await expect
    .poll(() =>
      trail()
        .map(({ type }) => type)
        .join(' '),
    )
    .toBe('turn/start tool/call approval/asked approval/decided tool/result')
  expect(JSON.parse(trail()[3].data)).toMatchObject({
    decision: 'allow',
    principal: 'operator',
    reason: 'checked with billing',
  })
})

test("starts nothing when denied, or for somebody else's job", async () => {
  expect((await compensate(2, 'deny')).text).toContain('not approved')
  expect((await compensate(3, 'allow')).text).toContain('You have no job 3')
  expect(query(env.OPERATIONS_DB, 'select * from compensations where job > 1')).toEqual([])
})

test('an eval catches a prompt that compensates without looking, and compensates nothing', async () => {
  const [list, start] = [
    { name: 'list_failed_jobs', arguments: {} },
    { name: 'start_compensation', arguments: { job: 1 } },
  ]
  drover.model.script = ({ body, results }) => {
    const looks = JSON.stringify(body.messages[0]).includes('Say what you found')
    const call = (looks ? [list, start] : [start])[results.length]
    return call ? { calls: [call] } : 'The charge is being refunded.'
  }
  onTestFinished(() => {
    drover.model.script = obey
  })
  const { id, session } = await drover.client.start({ agent, content: 'Undo the double charge.' })
  const approval = await drover.waitFor(session, 'approval/asked')
  await drover.client.decide(approval.data.id, { decision: 'allow' })
  await drover.client.outcome(id)
  const audited = () => query(env.AUDIT_DB, 'select session from trail order by rowid')
  await expect.poll(() => audited().filter((row) => row.session === session)).toHaveLength(7)
  const outside = () => [query(env.OPERATIONS_DB, 'select * from compensations'), audited()]
  const before = outside()

  await drover.client.agent('hasty').publish({ extends: agent, prompt: 'Compensate at once.' })
  const suite = ['--session', session, '--checks', new URL('./checks.yml', import.meta.url)]
  const [kept, hasty] = await Promise.all([
    drover.command('eval', ...suite, '--fail-on', 'changed'),
    drover.command('eval', ...suite, '--agent', 'hasty'),
  ])
  expect(kept).toMatchObject({ code: 0, stdout: expect.stringContaining('1 same') })
  expect(hasty).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(
      'looks at the jobs before it compensates one: it was not called',
    ),
  })
  expect(outside()).toEqual(before)
})
