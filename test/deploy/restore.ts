/** Follows "Backup and restore" of docs/operations.md, onto new servers: node test/deploy/restore.ts */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { SERVICES } from '@drover/contracts/ids'
import { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { startServers } from '../fixture/servers.ts'
import { CAREFUL_AGENT, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const stack = await startStack({ patch: [TEST_TOOLS, CAREFUL_AGENT] })
const fresh = await startServers()
try {
  const { key } = await stack.api.ok('POST', '/v1/keys', {
    name: 'app',
    tenant: 'acme',
    scopes: ['read', 'run', 'approve'],
  })
  let api = new Api(stack.api.url, key)
  await api.run(play(['write', { file_path: 'note', content: 'kept' }]), { session: 'done' })
  const events = await api.events('done')
  const running = await api.start(play(['effect', { text: 'running', gate: 'never' }]))
  const waiting = await api.start(play(['effect', { text: 'approved' }]), { agent: 'careful' })
  const approval = await api.event(waiting.session, 'approval/asked')
  await until('the tool to run', () => stack.effects().includes('running'))

  const [dump, workspaces] = [join(stack.dir, 'drover.dump'), join(stack.dir, 'restored')]
  execFileSync('pg_dump', ['--format=custom', `--file=${dump}`, stack.servers.postgres.url])
  execFileSync('cp', ['-a', stack.env.DROVER_WORKSPACES!, workspaces])
  await stack.replica('api').kill()
  await stack.servers.stop()

  execFileSync('pg_restore', [
    '--no-owner',
    '--single-transaction',
    `--dbname=${fresh.postgres.url}`,
    dump,
  ])
  await (await stack.spawn(SERVICES, { ...fresh.env, DROVER_WORKSPACES: workspaces })).ready()
  api = new Api(stack.api.url, key)
  assert.deepEqual(await api.events('done'), events)
  assert.match(
    (await api.run(play(['read', { file_path: 'note' }]), { session: 'done' })).text,
    /kept/,
  )
  await api.ok('POST', `/v1/approvals/${approval.data.id}`, { decision: 'allow' })
  assert.equal((await api.outcome(waiting.id)).text, 'approved')
  assert.match((await api.outcome(running.id)).text, /TOOL_OUTCOME_UNKNOWN/)
  assert.deepEqual(stack.effects(), ['running', 'approved'])
  console.log(
    'Restored: the key, the log and the files are back, both open turns finished, and no tool ran twice.',
  )
} finally {
  await Promise.all([stack.stop(), fresh.stop()])
}
