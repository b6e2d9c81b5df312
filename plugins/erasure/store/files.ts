import type { Method } from '@drover/contracts/rpc'
import { DroverError, type Rpc } from '@drover/plugin'

const SERVICES = ['api', 'tool-executor'] as const

/** A method that both of the services that reach workspaces' files serve. */
type FileMethod<Params> = Record<(typeof SERVICES)[number], Method<Params, void>>

/** Returns a function that calls such a method, on whichever of the two services is running. */
export function fileServices(
  rpc: Rpc,
): <Params>(method: FileMethod<Params>, params: Params) => Promise<void> {
  const candidates = SERVICES.map((service) => ({ service, replicas: rpc.replicas(service) }))
  return async (method, params) => {
    const service = candidates.find(({ replicas }) => replicas.members.length > 0)?.service
    if (!service)
      throw new DroverError('UNAVAILABLE', 'no service that has the workspaces is running')
    await rpc.call(method[service], params, { retryForMs: 0 })
  }
}
