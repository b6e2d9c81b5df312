import { Bus } from '@drover/bus/bus'
import { Connection } from '@drover/bus/connection'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { DEFAULT_TENANT, MAIN_LANE } from '@drover/contracts/ids'
import { ReplayEvents } from '@drover/contracts/replay'
import { newAddress, STREAMS } from '@drover/contracts/subjects'
import { openLog } from './logs.ts'
import { withServers } from './servers/lease.ts'

export interface ReplayOptions {
  tenant?: string
  session?: string
  since?: string
  creds?: string
}

const TIMEOUT_MS = 10_000

function timeOf(text: string): string {
  const time = new Date(/^\d{4}-\d\d-\d\d/.test(text) ? text : Number.NaN).toJSON()
  if (!time)
    throw new DroverError(
      'INVALID_REQUEST',
      `--since must be a time such as 2026-01-31T12:00Z, not "${text}"`,
    )
  return time
}

export async function replay({
  session,
  tenant = session && DEFAULT_TENANT,
  since,
  creds,
}: ReplayOptions): Promise<void> {
  const params = parseOrThrow(
    ReplayEvents.params,
    { tenant, session, since: since && timeOf(since) },
    'INVALID_REQUEST',
    'replay',
  )

  async function ask(url: string): Promise<number> {
    // This address is never announced, so no caller mistakes it for an `api` replica.
    const address = newAddress(MAIN_LANE, 'api')
    const opening = Connection.open(
      { url, credsFile: creds },
      address,
      openLog('readable', 'warn'),
      AbortSignal.timeout(TIMEOUT_MS),
    )
    const connection = await opening.catch((cause: unknown) => {
      throw new DroverError('UNAVAILABLE', 'NATS cannot be reached: check DROVER_NATS_URL', {
        cause,
      })
    })
    const bus = new Bus(connection, MAIN_LANE)
    return (
      await bus.ask(ReplayEvents, params, { retryForMs: TIMEOUT_MS }).finally(() => bus.close())
    ).sessions
  }

  const url = process.env.DROVER_NATS_URL
  const sessions = await (url
    ? ask(url)
    : withServers(async ({ env }) => ask((await env).DROVER_NATS_URL)))
  if (session && sessions === 0)
    throw new DroverError(
      'SESSION_NOT_FOUND',
      `no session "${session}" of the tenant "${tenant}" matches`,
    )
  console.log(
    `Replayed ${sessions} ${sessions === 1 ? 'session' : 'sessions'} to ${STREAMS.events}.`,
  )
}
