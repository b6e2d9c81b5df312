/** Follows "Backup and restore" of docs/operations.md, onto new servers: node test/deploy/restore.ts [s3] */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { SERVICES } from '@drover/contracts/ids'
import { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { startS3 } from '../fixture/s3.ts'
import { startServers } from '../fixture/servers.ts'
import { CAREFUL_AGENT, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const HOLD = `insert into workspace_settings values ('backup', now() + interval '6 hours')
  on conflict (name) do update set value = excluded.value`
const RELEASE = "delete from workspace_settings where name = 'backup'"

const [s3, freshS3] = process.argv[2] === 's3' ? await Promise.all([startS3(), startS3()]) : []
// The proxy runs in this process, which waits for `aws`.
const envOf = (server: typeof s3) => server && { ...server.env, AWS_ENDPOINT_URL: server.url }
const stack = await startStack({ patch: [TEST_TOOLS, CAREFUL_AGENT], env: envOf(s3) })
const sh = (script: string, env?: object) =>
  execFileSync('sh', ['-ec', script], {
    cwd: stack.dir,
    env: { ...process.env, ...stack.env, ...env },
  })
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

  sh(`psql "$DROVER_DATABASE_URL" -c "${HOLD}"`)
  sh('pg_dump --format=custom --file=drover.dump "$DROVER_DATABASE_URL"')
  await api.ok('PUT', '/v1/sessions/done/files/note', 'too late')
  await api.ok('DELETE', '/v1/sessions/done')
  const store = stack.replica('session-store')
  await until('the erasure to reach the files', () => store.output.includes('waits for a backup'))
  sh(
    s3
      ? 'aws s3 sync --delete "$DROVER_OBJECTS_URL" objects'
      : `(cd "$DROVER_WORKSPACES/.objects" && find . ! -name '*.tmp' -type f | tar -c -T -) > objects.tar`,
  )
  sh(`psql "$DROVER_DATABASE_URL" -c "${RELEASE}"`)
  await store.kill()
  await stack.servers.stop()

  const env = { ...fresh.env, ...envOf(freshS3), DROVER_WORKSPACES: join(stack.dir, 'restored') }
  mkdirSync(join(env.DROVER_WORKSPACES, '.objects'), { recursive: true })
  sh('pg_restore --no-owner --single-transaction --dbname="$DROVER_DATABASE_URL" drover.dump', env)
  sh(
    s3
      ? 'aws s3 sync objects "$DROVER_OBJECTS_URL"'
      : 'tar -xf objects.tar -C "$DROVER_WORKSPACES/.objects"',
    env,
  )
  sh(`psql "$DROVER_DATABASE_URL" -c "${RELEASE}"`, env)
  await (await stack.spawn(SERVICES, env)).ready()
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
  await Promise.all([stack.stop(), fresh.stop(), s3?.stop(), freshS3?.stop()])
}
