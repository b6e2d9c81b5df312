/** What users do with the old version, before it is upgraded. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import type { Deployment, Server } from './deployment.ts'

export const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
export const bash = (command: string) => play(['bash', { command }])

const LARGE_OUTPUT = bash('seq 30000')
const AWKWARD_TEXT = 'NUL \0, a lone \ud800, "quotes", \\u0000 and 🐑'

/** Requests that carry an idempotency key, and what the API makes of a repeat. */
const KEYED = {
  run: (api: Api, text = 'once') =>
    api.send('POST', '/v1/runs', { id: 'keyed-run', session: 'keyed', content: text }),
  session: (api: Api, text = 'once') =>
    api.send('POST', '/v1/sessions', { metadata: { text } }, { 'idempotency-key': 'session' }),
  message: (api: Api, text = 'once') =>
    api.send(
      'POST',
      '/v1/sessions/keyed/messages',
      { content: text, mode: 'inject' },
      { 'idempotency-key': 'message' },
    ),
  fork: (api: Api, text = 'once') =>
    api.send('POST', '/v1/sessions/keyed/fork', text === 'once' ? {} : { at: 1 }, {
      'idempotency-key': 'fork',
    }),
}

export async function sendKeyed(api: Api, text?: string) {
  const answers: Record<string, { status: number; body: any }> = {}
  for (const [name, send] of Object.entries(KEYED)) {
    const { status, body } = await send(api, text)
    answers[name] = { status, body }
  }
  return answers
}

async function storeConversations(api: Api) {
  await api.run(AWKWARD_TEXT, {
    session: 'audited',
    metadata: { note: AWKWARD_TEXT, customer: 'acme' },
  })
  await api.run(
    [
      { type: 'text', text: 'Look' },
      { type: 'image', mediaType: 'image/png', data: PNG },
    ],
    { session: 'media' },
  )
  await api.run(LARGE_OUTPUT, { session: 'media' })
  await api.run(play(['subagent', { description: 'Help', prompt: 'Say hello' }]), {
    session: 'delegated',
  })

  for (const topic of ['sheep', 'dogs', 'rain'])
    await api.run(`All about ${topic}. `.repeat(200), { session: 'compacted' })
  await api.ok('POST', '/v1/sessions/compacted/compact')
  await api.event('compacted', 'compaction/applied')
  await api.run('And then?', { session: 'compacted' })
}

async function storeFiles(api: Api) {
  const session = 'files'
  await api.run(
    bash(
      'mkdir -p src empty; echo one > src/a; echo gone > b; printf "exit 7" > run; chmod +x run; ln -s src/a link',
    ),
    { session },
  )
  const firstTurnEnd = (await api.event(session, 'turn/end')).seq
  await api.run(bash('echo two >> src/a; rm b'), { session })
  await api.ok('PUT', `/v1/sessions/${session}/files/up/photo.png`, Buffer.from(PNG, 'base64'), {
    'content-type': 'image/png',
  })
  await api.run(play(['read', { file_path: 'src/a' }]), { session })

  const fork = (await api.ok('POST', `/v1/sessions/${session}/fork`, { at: firstTurnEnd })).id
  const forkOfFork = (await api.ok('POST', `/v1/sessions/${fork}/fork`, {})).id
  await api.run(bash('echo three >> src/a'), { session: forkOfFork })

  for (const name of ['first', 'second'])
    await api.run(bash(`echo ${name} >> notes`), { session: `team-${name}`, workspace: 'team' })
  return { firstTurnEnd, fork, forkOfFork }
}

async function storeKeys(server: Server) {
  const api = server.api()
  const create = (name: string, tenant: string) =>
    api.ok('POST', '/v1/keys', { name, tenant, scopes: ['read', 'run'] })
  const keys = { acme: await create('acme', 'acme'), revoked: await create('revoked', 'acme') }
  await api.ok('DELETE', `/v1/keys/${keys.revoked.id}`)
  const acme = server.api(keys.acme.key)
  for (const content of ['one', 'two']) await acme.run(content, { session: 'billed' })
  await until(
    'the usage to be added up',
    async () => (await acme.ok('GET', '/v1/usage')).turns === 2,
  )
  return keys
}

export const auditOf = ({ stack }: Deployment) =>
  readFileSync(join(stack.dir, 'audit.log'), 'utf8').trimEnd().split('\n')

/** Finished work of every kind. */
export async function storeHistory(deployment: Deployment, server: Server) {
  const { nats, tokenOf } = deployment
  const api = server.api()
  await storeConversations(api)
  const files = await storeFiles(api)
  const keys = await storeKeys(server)
  const keyed = await sendKeyed(api)

  await nats.request({ id: 'by-bus', session: 'by-bus', content: 'Hello' })
  await nats.reply('by-bus', 'finished')

  const alice = server.api(await tokenOf('alice'))
  await alice.run(bash('echo secret > diary'), {
    id: 'alices-run',
    session: 'alices',
    workspace: 'home',
  })

  // A second attempt shows that the first one's cursor has been stored.
  await until('the consumer to be stuck', () => auditOf(deployment).includes('attempt 2'))
  return { ...files, keys, keyed }
}
