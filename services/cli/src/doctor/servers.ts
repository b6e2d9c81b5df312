import { execFile } from 'node:child_process'
import { globSync } from 'node:fs'
import { promisify } from 'node:util'
import { type ConnectionOptions, natsOptions } from '@drover/bus/connection'
import { subjects } from '@drover/contracts/subjects'
import { inspectDatabase } from '@drover/session-store/postgres/inspect'
import { connect } from '@nats-io/transport-node'
import { Redis } from 'ioredis'
import { type Check, type Finding, fail, isOlder, ok, TIMEOUT_MS, warn } from './finding.ts'

const OLDEST = { 'nats-server': '2.9', postgres: '15', 'redis-server': '6' }

function tooOld(program: keyof typeof OLDEST, version: string): Finding | undefined {
  return isOlder(version, OLDEST[program])
    ? fail(`${version} is too old`, `Upgrade to ${OLDEST[program]} or later.`)
    : undefined
}

export function nats(options: ConnectionOptions, service: string): Check {
  return {
    name: 'NATS',
    fix: 'Check the host, the port and the credentials in DROVER_NATS_URL, and that the server runs.',
    async run() {
      const inboxPrefix = subjects.inbox(`doctor.${service}.0`)
      const nc = await connect({
        ...natsOptions(options),
        inboxPrefix,
        timeout: TIMEOUT_MS,
        reconnect: false,
      })
      const { version = '', jetstream } = nc.info ?? {}
      await nc.close()
      if (!jetstream)
        return fail(`${version}, without JetStream`, 'Start nats-server with --jetstream.')
      return tooOld('nats-server', version) ?? ok(`${version}, with JetStream`)
    },
  }
}

export function postgres(url: string): Check {
  return {
    name: 'PostgreSQL',
    fix: 'Check the host, the port, the database and the password in DROVER_DATABASE_URL, and that the server runs.',
    async run() {
      const { version, unsafe, pending, unknown, mayCreate } = await inspectDatabase(url)
      const old = tooOld('postgres', `${version}`)
      if (old) return old
      if (unknown.length > 0)
        return fail(`a later Drover has migrated it (${unknown.join(', ')})`, 'Run that version.')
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
      if (pending.length > 0)
        return warn(
          `${version}, with ${pending.length} migrations to apply`,
          'Start session-store, which applies them.',
        )
      return ok(`${version}, fully migrated`)
    },
  }
}

export function redis(url: string): Check {
  return {
    name: 'Redis',
    fix: 'Check the host, the port and the password in DROVER_REDIS_URL, and that the server runs.',
    async run() {
      const client = new Redis(url, {
        lazyConnect: true,
        connectTimeout: TIMEOUT_MS,
        commandTimeout: TIMEOUT_MS,
      })
      // `connect` rejects without the cause. The `error` event has it.
      const failed = new Promise<never>((_, reject) => client.on('error', reject))
      const info = await Promise.race([
        failed,
        client.connect().then(() => client.info('server')),
      ]).finally(() => client.disconnect())
      const version = /redis_version:(\S+)/.exec(info)?.[1] ?? ''
      return tooOld('redis-server', version) ?? ok(version)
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
