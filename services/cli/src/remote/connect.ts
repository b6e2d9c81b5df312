import { ApiError, Drover } from '@drover/client'
import { isSendable } from '@drover/contracts/bearer'
import { DroverError } from '@drover/contracts/error-codes'
import { USER_ID, USER_ID_RULE } from '@drover/contracts/user-id'
import { plain } from '../format.ts'
import { isRunning, lastUp } from '../home.ts'

export interface Remote {
  drover: Drover
  json: boolean
  /** Prints the value as JSON, or `text` for a person. */
  print(value: unknown, text: string): void
}

/** Covers a restart behind a load balancer. The default address is tried only once. */
const RETRY_MS = 5000

export function asDroverError(error: unknown): never {
  throw error instanceof ApiError ? new DroverError(error.code, error.message) : error
}

export async function remotely<Result>(
  options: { url?: string; user?: string; json?: boolean },
  action: (remote: Remote) => Promise<Result>,
): Promise<Result> {
  const { user, json = false } = options
  const last = lastUp()
  const up = last && isRunning(last) ? last : undefined
  const named = options.url || process.env.DROVER_URL
  const url = named || up?.url || 'http://127.0.0.1:3080'
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new DroverError('INVALID_CONFIG', `"${url}" is not an http or https URL`)
  // The key that `up` generated is sent only to that `up`.
  const key =
    process.env.DROVER_API_KEY?.trim() ||
    (up && new URL(url).href === new URL(up.url).href && up.key)
  if (!key) {
    const otherwise = named || up ? '' : ', or start `drover up`'
    throw new DroverError('UNAUTHORIZED', `set DROVER_API_KEY to a key for ${url}${otherwise}`)
  }
  if (!isSendable(key))
    throw new DroverError(
      'UNAUTHORIZED',
      'DROVER_API_KEY has a space or a character outside ASCII, which no key has',
    )
  if (user !== undefined && !USER_ID.test(user))
    throw new DroverError('INVALID_REQUEST', `--user: ${USER_ID_RULE}`)
  process.stdout.on('error', () => process.exit())
  const print = (value: unknown, text: string): void =>
    console.log(json ? JSON.stringify(value) : plain(text))
  const drover = new Drover({ url, key, user, retryMs: named || up ? RETRY_MS : 0 })
  return action({ drover, json, print }).catch(asDroverError)
}
