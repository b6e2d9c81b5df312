import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Environment } from '@drover/kernel/load'
import { LRUCache } from 'lru-cache'

/**
 * A double underscore separates a name from its tenant, so a name may not contain one. No name can
 * then reach another tenant's secret, or a file outside the folder.
 */
const NAME = /^(?!.*__)(?!.*_$)\w[\w.-]*$/
const TENANT = /^[\w-]+$/
const CACHE_MS = 1000

/** `trim` removes the byte order mark and the final newline that editors add. */
const clean = (text: string | undefined): string | undefined => text?.trim() || undefined

/** An unreadable file is an error, because falling back could spend somebody else's API key. */
function fromFile(name: string, path: string, required: boolean): string | undefined {
  try {
    return clean(readFileSync(path, 'utf8'))
  } catch (error) {
    if (!required && (error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw new DroverError('INVALID_CONFIG', `cannot read the secret ${name}: ${messageOf(error)}`)
  }
}

/**
 * Looks for `NAME__tenant`, then the file that `NAME_FILE` names, then `NAME`. A file in
 * `DROVER_SECRETS` takes precedence over the variable of the same name.
 */
export function readSecret(env: Environment, name: string, tenant?: string): string | undefined {
  if (!NAME.test(name) || (tenant !== undefined && !TENANT.test(tenant))) {
    const rule = 'use letters, digits, dots, dashes and single underscores'
    throw new DroverError('INVALID_CONFIG', `${JSON.stringify(name)} cannot name a secret: ${rule}`)
  }
  const folder = env.DROVER_SECRETS
  const find = (key: string): string | undefined =>
    (folder ? fromFile(key, join(folder, key), false) : undefined) ??
    (Object.hasOwn(env, key) ? clean(env[key]) : undefined)
  const file = env[`${name}_FILE`]
  return (
    (tenant ? find(`${name}__${tenant}`) : undefined) ??
    (file ? fromFile(name, file, true) : find(name))
  )
}

export function apply(ctx: Context): void {
  const { env } = ctx.host
  const recent = new LRUCache<string, { secret: string | undefined }>({
    max: 10_000,
    ttl: CACHE_MS,
    ttlResolution: 0,
  })
  ctx.provide('credentials', {
    async get(name, tenant) {
      const key = `${tenant ?? ''}/${name}`
      const known = recent.get(key)
      if (known) return known.secret
      const secret = readSecret(env, name, tenant)
      recent.set(key, { secret })
      return secret
    },
  })
}
