import { execFile } from 'node:child_process'
import { globSync } from 'node:fs'
import { promisify } from 'node:util'
import { messageOf } from '@drover/contracts/errors'
import type { Environment } from '@drover/kernel/load'
import { REDIS_PREFIX } from '@drover/plugin'
import { movedTo, pointAt } from '@drover/runtime/redis-client'
import { inspectDatabase } from '@drover/session-store/postgres/inspect'
import { Redis } from 'ioredis'
import { type Check, fail, ok, TIMEOUT_MS, warn } from './finding.ts'
import { OLDEST, tooOld } from './versions.ts'

export function postgres(url: string, env: Environment): Check {
  return {
    name: 'PostgreSQL',
    fix: 'Check the host, the port, the database, the password and sslmode in DROVER_DATABASE_URL, and that the server runs.',
    async run() {
      const { version, unsafe, pending, unknown, mayCreate, ...link } = await inspectDatabase(
        url,
        env,
      )
      const old = tooOld('postgres', `${version}`)
      if (old) return old
      if (unknown.length > 0)
        return fail(`a later Drover has migrated it (${unknown.join(', ')})`, 'Run that version.')
      if (link.isReadOnly)
        return fail(
          'the server is read-only',
          'Set DROVER_DATABASE_URL to an address of the primary.',
        )
      if (pending.length > 0 && !mayCreate)
        return fail(
          'this user cannot create the tables',
          'Make it the owner of the database, or grant it CREATE on the schema.',
        )
      if (unsafe.length > 0)
        return warn(
          `${unsafe.join(' and ')} is off, so a crash may lose accepted work`,
          'Turn it on.',
        )
      const found = `${version}${link.isPooled ? ' through a pooler' : ''}${link.isEncrypted ? ' over TLS' : ''}`
      if (pending.length > 0)
        return warn(
          `${found}, with ${pending.length} migrations to apply`,
          'Start session-store, which applies them.',
        )
      return ok(`${found}, fully migrated`)
    },
  }
}

async function askRedis<Answer>(
  url: string,
  node: { host?: string; port?: number },
  ask: (client: Redis) => Promise<Answer>,
): Promise<Answer> {
  const client = new Redis(url, {
    lazyConnect: true,
    connectTimeout: TIMEOUT_MS,
    commandTimeout: TIMEOUT_MS,
  })
  pointAt(client, node)
  // `connect` rejects without the cause. The `error` event has it.
  const failed = new Promise<never>((_, reject) => client.on('error', reject))
  return Promise.race([failed, client.connect().then(() => ask(client))]).finally(() =>
    client.disconnect(),
  )
}

export function redis(url: string): Check {
  return {
    name: 'Redis',
    fix: 'Check the host, the port and the password in DROVER_REDIS_URL, and that the server runs. A cluster has only database 0.',
    async run() {
      const info = await askRedis(url, {}, (client) => client.info())
      const version = /redis_version:(\S+)/.exec(info)?.[1] ?? ''
      const old = tooOld('redis-server', version)
      if (old || !info.includes('cluster_enabled:1')) return old ?? ok(version)
      const reach = (node = {}) => askRedis(url, node, (client) => client.exists(REDIS_PREFIX))
      return reach()
        .catch((error: unknown) => (movedTo(error) ? reach(movedTo(error)) : Promise.reject(error)))
        .then(
          () => ok(`${version}, a cluster`),
          (error: unknown) =>
            fail(
              `the cluster's node for Drover's keys cannot be used: ${messageOf(error)}`,
              'Check that the cluster is up, and that every address which its nodes announce can be reached from here.',
            ),
        )
    },
  }
}

/** Checks of the programs that `up` and `run` start as private servers. */
export function privateServers(): Check[] {
  const PATH = [
    ...globSync('/usr/lib/postgresql/*/bin').sort().reverse(),
    process.env.PATH,
    '/usr/sbin',
  ].join(':')
  return (Object.keys(OLDEST) as (keyof typeof OLDEST)[]).map((program) => ({
    name: program,
    fix: `Install ${program}, or run \`drover up\`, which sets up what is missing.`,
    async run() {
      const { stdout } = await promisify(execFile)(program, ['--version'], { env: { PATH } })
      const version = /\d+\.[\d.]+/.exec(stdout)?.[0] ?? ''
      return tooOld(program, version) ?? ok(version)
    },
  }))
}
