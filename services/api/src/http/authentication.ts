import { DroverError } from '@drover/contracts/errors'
import type { Identity, KeyScope } from '@drover/contracts/http'
import { USER_HEADER } from '@drover/contracts/owners'
import type { Context, Host } from '@drover/plugin'
import { withCaller, withoutCaller } from '@drover/plugin/caller'
import type { HttpApp } from '@drover/plugin/http'
import type { FastifyContextConfig, FastifyReply, FastifyRequest } from 'fastify'
import { actingIdentity, authorize, callerOf } from './identity.ts'

/** End users' idempotency keys, rewritten so that two users' keys cannot match. */
const scopedKeys = new WeakMap<FastifyRequest, string>()

/** The scope that a route needs. */
export function scopeOf(
  method: string,
  config: FastifyContextConfig | undefined,
): KeyScope | 'public' {
  return config?.scope ?? (method === 'GET' || method === 'HEAD' ? 'read' : 'run')
}

export function tokenOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1]
}

/** Asks the `api/authenticate` listeners to identify a token. Undefined if none knows it. */
export async function authenticate(host: Host, token: string): Promise<Identity | undefined> {
  return host.hooks.waterfall('api/authenticate', undefined, token, async () => undefined)
}

function idempotencyKeyOf(request: FastifyRequest): string | undefined {
  const key = scopedKeys.get(request) ?? request.headers['idempotency-key']
  if (key === undefined || (typeof key === 'string' && key.length > 0 && key.length <= 255))
    return key
  throw new DroverError('INVALID_REQUEST', 'Idempotency-Key must be 1 to 255 characters')
}

/** Runs the rest of an end user's request as that user, which limits its calls to the store. */
function continueAsCaller(request: FastifyRequest, _reply: FastifyReply, next: () => void): void {
  withCaller(request.identity?.owner === undefined ? undefined : request.caller, next)
}

/**
 * Makes every route that is not public require a credential with the route's scope. Gives each
 * request its `identity`, `caller` and `idempotencyKey`.
 */
export function addAuthentication({ host, store }: Context, app: HttpApp): void {
  async function identify(request: FastifyRequest): Promise<void> {
    const { config, url = request.url } = request.routeOptions
    const scope = scopeOf(request.method, config)
    if ((scope === 'public' || request.is404) && !url.startsWith('/v1')) return
    const token = tokenOf(request)
    if (!token)
      throw new DroverError('UNAUTHORIZED', 'send an API key, as Authorization: Bearer KEY')
    const credential = await authenticate(host, token)
    if (!credential) throw new DroverError('UNAUTHORIZED', 'the API key is not valid')
    await host.hooks.serial('api/admit', undefined, credential)
    if (scope === 'public') throw new DroverError('FORBIDDEN', 'a route under /v1 cannot be public')
    const identity = actingIdentity(credential, request.headers[USER_HEADER.toLowerCase()])
    request.identity = authorize(identity, scope, config.ownScope)
    const key = identity.owner && request.idempotencyKey
    if (key) scopedKeys.set(request, await store.scopedKey(identity, key))
  }

  app.decorateRequest('identity')
  app.decorateRequest('caller', {
    getter() {
      return callerOf(this)
    },
  })
  app.decorateRequest('idempotencyKey', {
    getter() {
      return idempotencyKeyOf(this)
    },
  })
  app.addHook('onRequest', (request) => withoutCaller(() => identify(request)))
  app.addHook('onRequest', continueAsCaller)
  // The body arrives in the socket's async context, so the caller must be set again after it.
  app.addHook('preValidation', continueAsCaller)
}
