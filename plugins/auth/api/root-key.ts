import { hash, timingSafeEqual } from 'node:crypto'
import { DroverError } from '@drover/contracts/errors'
import { type Identity, isSendable, SCOPES } from '@drover/contracts/http'
import { DEFAULT_TENANT } from '@drover/contracts/ids'
import type { Context } from '@drover/plugin'

const OPERATOR: Identity = {
  tenant: DEFAULT_TENANT,
  principal: 'operator',
  keyId: 'operator',
  scopes: SCOPES,
}

/** Accepts DROVER_API_KEY as the operator's key: the tenant `default`, with every scope. */
export function apply(ctx: Context): void {
  const key = ctx.host.env.DROVER_API_KEY?.trim()
  if (!key) return
  if (!isSendable(key))
    throw new DroverError(
      'INVALID_CONFIG',
      'DROVER_API_KEY must be ASCII with no spaces, or no client could send it',
    )
  const digest = hash('sha256', key, 'buffer')
  ctx.on('api/authenticate', (token, next) =>
    timingSafeEqual(hash('sha256', token, 'buffer'), digest) ? OPERATOR : next(),
  )
}
