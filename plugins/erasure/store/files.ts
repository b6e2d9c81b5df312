import { EraseFiles } from '@drover/contracts/erasure'
import { DroverError, type Rpc, type SessionInfo } from '@drover/plugin'

/** Returns a function that asks a service with the workspace volume to remove a session's files. */
export function fileEraser(rpc: Rpc): (session: SessionInfo) => Promise<void> {
  const candidates = (['api', 'tool-executor'] as const).map((service) => ({
    service,
    replicas: rpc.replicas(service),
  }))
  return async (session) => {
    const service = candidates.find(({ replicas }) => replicas.members.length > 0)?.service
    if (!service)
      throw new DroverError('UNAVAILABLE', 'no service that has the workspaces is running')
    await rpc.call(EraseFiles[service], session, { retryForMs: 0 })
  }
}
