import type { Bus } from '@drover/bus/bus'
import { EraseFiles } from '@drover/contracts/erasure'
import { DroverError } from '@drover/contracts/errors'
import type { SessionInfo } from '@drover/contracts/sessions'

/** Returns the function that has a session's files removed, by a service that has the workspaces' volume. */
export function fileEraser(bus: Bus): (session: SessionInfo) => Promise<void> {
  const volumes = (['api', 'tool-executor'] as const).map((service) => ({
    service,
    roster: bus.replicas(service),
  }))
  return async (session) => {
    const service = volumes.find(({ roster }) => roster.members.length > 0)?.service
    if (!service)
      throw new DroverError('UNAVAILABLE', 'no service that has the workspaces is running')
    await bus.ask(EraseFiles[service], session, { patienceMs: 0 })
  }
}
