import { AsyncLocalStorage } from 'node:async_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError } from '@drover/contracts/errors'
import { serviceAt } from '@drover/contracts/subjects'
import type { Handler, IncomingCall } from '@drover/plugin'

export interface Requester {
  tenant: string
  /** True if the call comes from `api`, and not from one of the tenant's turns. */
  viaApi: boolean
}

/**
 * Who made the call that session-store is serving. Unset for background work, and for a method that
 * names no tenant.
 */
export const requester = new AsyncLocalStorage<Requester>()

/** Another transaction has locked something that a write needs. The store itself is healthy. */
export class Locked extends DroverError {
  constructor(message: string, options?: ErrorOptions) {
    super('UNAVAILABLE', message, options)
  }
}

const LOCK_WAIT_MS = 30_000
const LOCK_RETRY_MS = 250

type Tenanted = { tenant?: string }

function tenantOf(
  params: (Tenanted & { caller?: Tenanted; session?: Tenanted; source?: Tenanted }) | undefined,
) {
  return (
    params?.tenant ?? params?.caller?.tenant ?? params?.session?.tenant ?? params?.source?.tenant
  )
}

/**
 * Wraps a session-store handler, so that its queries count against its tenant's share of the
 * database.
 */
export function storeHandler<Params, Result>(
  handle: Handler<Params, Result>,
): Handler<Params, Result> {
  /**
   * Retries on behalf of `api`, which would soon report an outage. Other services retry by
   * themselves.
   */
  async function retryWhileLocked(params: Params, incoming: IncomingCall): Promise<Result> {
    for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(LOCK_RETRY_MS)) {
      try {
        return await handle(params, incoming)
      } catch (error) {
        if (!(error instanceof Locked) || incoming.signal.aborted) throw error
        if (Date.now() > deadline) throw new DroverError('OVERLOADED', error.message)
      }
    }
  }

  return (params, incoming) => {
    const tenant = tenantOf(params as Tenanted | undefined)
    if (tenant === undefined) return handle(params, incoming)
    const viaApi = serviceAt(incoming.from) === 'api'
    return requester.run({ tenant, viaApi }, viaApi ? retryWhileLocked : handle, params, incoming)
  }
}
