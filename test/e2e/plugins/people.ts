import type { Context } from 'drover-harness/plugin'

export const service = 'api'

/** A token is `tenant:principal:scope,scope`. */
export function apply(ctx: Context): void {
  ctx.on('api/authenticate', (token, next) => {
    const [tenant, principal, scopes] = token.split(':')
    return tenant && principal && scopes
      ? { tenant, principal, scopes: scopes.split(',') as ['read'] }
      : next()
  })
}
