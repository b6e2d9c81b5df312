import { DroverError } from '@drover/contracts/errors'
import type { Method } from '@drover/contracts/rpc'
import type { Rpc } from '../rpc.ts'

const SERVICES = ['api', 'tool-executor'] as const

/**
 * Only `api` and workers reach the files of workspaces. This returns a function that calls a method
 * that both serve, on whichever is running. It throws UNAVAILABLE if neither is.
 */
export function fileServices(
  rpc: Rpc,
): <Params, Result>(
  method: Record<(typeof SERVICES)[number], Method<Params, Result>>,
  params: Params,
) => Promise<Result> {
  const candidates = SERVICES.map((service) => ({ service, replicas: rpc.replicas(service) }))
  return async (method, params) => {
    const service = candidates.find(({ replicas }) => replicas.members.length > 0)?.service
    if (!service)
      throw new DroverError('UNAVAILABLE', 'no service that has the workspaces is running')
    return rpc.call(method[service], params, { retryForMs: 0 })
  }
}
