import { randomBytes, randomUUID } from 'node:crypto'
import { constants } from 'node:os'
import { hasCode, parseOrThrow } from '@drover/contracts/errors'
import { DEFAULT_TENANT, SERVICES } from '@drover/contracts/ids'
import { type RunOutcome, RunRequest } from '@drover/contracts/runs'
import { type Caller, GetSession } from '@drover/contracts/store'
import type { Context, Host } from '@drover/plugin'
import { describeEnding } from '../format.ts'
import { loadLocalFleet } from '../local.ts'
import { openLog } from '../logs.ts'
import type { TreeOptions } from '../options.ts'
import { liveStream, Progress } from '../progress.ts'
import { Prompter } from '../prompter.ts'
import type { Lease } from '../servers/lease.ts'
import { drainDeadline, readSettings } from '../settings.ts'
import { serviceEnvironment, treeOf } from '../tree.ts'
import { readTask } from './task.ts'

export interface RunOptions extends TreeOptions {
  agent?: string
  session?: string
  json?: boolean
}

const CALLER: Caller = { tenant: DEFAULT_TENANT, principal: 'operator' }

const continuation = (session: string): string => `drover run --session ${session} "..."`

/**
 * Returns a signal that aborts with the name of the first process signal. A second Ctrl-C exits at
 * once, and `--session` can finish the turn later.
 */
function interruption(session: string): AbortSignal {
  const controller = new AbortController()
  const giveUp = (): never => {
    console.error(`\ndrover: the turn may not have ended. To go on: ${continuation(session)}`)
    process.exit(130)
  }
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () =>
      controller.signal.aborted && name === 'SIGINT' ? giveUp() : controller.abort(name),
    )
  }
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', () => controller.abort('SIGPIPE'))
  return controller.signal
}

async function takeTurn(
  ctx: Context,
  request: RunRequest & { session: string },
  json: boolean,
  interrupted: AbortSignal,
): Promise<RunOutcome> {
  const { agents, sessions, store } = ctx
  const { stdout, stderr } = process
  const start = { caller: CALLER, directory: process.cwd() }
  const name = { tenant: CALLER.tenant, id: request.session }
  const before = await store.ask(name, GetSession, name).catch((error: unknown) => {
    if (!hasCode(error, 'SESSION_NOT_FOUND')) throw error
  })
  const accepted = await agents.run(request, { ...start, wait: false })
  if (before && before.summary.state !== 'idle')
    console.error(
      "drover: this session's last turn was cut short. Drover finishes it first, and then handles your message",
    )
  const cancel = (): void => void agents.resume(request.session, CALLER).cancel()
  if (interrupted.aborted) cancel()
  else interrupted.addEventListener('abort', cancel)

  const session = await sessions.get(name)
  const place =
    session.workspace.kind === 'host' ? session.workspace.path : 'a workspace of its own'
  if (place !== start.directory)
    console.error(`drover: this session works in ${place}, not in the current directory`)

  const live = json ? undefined : liveStream()
  const progress = new Progress({ text: live, notes: stderr })
  const over = new AbortController()
  const attending = new Prompter(ctx, CALLER).attend(
    session.id,
    AbortSignal.any([over.signal, interrupted]),
  )
  attending.catch((error: Error) => error.name === 'AbortError' || over.abort(error))

  const seq = ('seq' in accepted && accepted.seq) || 1
  let finished = false
  let inTurn = false
  following: for await (const batch of sessions.follow(session, {
    after: seq > 2 ? seq - 1 : 0,
    deltas: !!live,
    signal: over.signal,
  })) {
    for (const item of batch) {
      if (json) stdout.write(`${JSON.stringify(item)}\n`)
      else progress.apply(item)
      if (item.type === 'turn/start') inTurn = true
      if (item.type === 'turn/end') inTurn = false
      if (item.type === 'run/finished' && item.data.id === request.id) finished = true
      if (finished && !inTurn) break following
    }
  }
  over.signal.throwIfAborted()
  over.abort()
  progress.finish()

  const outcome = (await agents.run(request, start)) as RunOutcome
  if (!json && live !== stdout && outcome.text) stdout.write(outcome.text.replace(/\n?$/, '\n'))
  return outcome
}

/** Runs one turn on the current directory, and resolves with the exit code. */
export async function run(lease: Lease, words: string[], options: RunOptions): Promise<number> {
  const { agent, session = randomBytes(5).toString('hex'), json = false } = options
  const settings = readSettings()
  const request = { id: randomUUID(), content: await readTask(words), session, agent }
  parseOrThrow(RunRequest, request, 'INVALID_REQUEST', 'the run')
  const log = openLog('readable', settings.DROVER_LOG_LEVEL ?? 'warn')
  const tree = treeOf(options)
  const services = SERVICES.filter((service) => service !== 'api')
  // With its own lane, the turn uses only this process's tree, keys and workers.
  const lane = `run-${randomBytes(6).toString('hex')}`
  const fleet = await loadLocalFleet(services, tree, lease, {
    lane,
    env: serviceEnvironment(),
    log,
  })
  try {
    await fleet.start()
    const interrupted = interruption(session)
    const { root } = fleet.hosts.find(({ service }) => service === 'agent-loop') as Host
    const { reason, error } = await takeTurn(root, request, json, interrupted)
    if (reason !== 'completed') console.error(describeEnding({ reason, error }))
    if (!json) console.error(`To go on: ${continuation(session)}`)
    if (reason === 'completed') return 0
    return interrupted.aborted ? 128 + constants.signals[interrupted.reason as NodeJS.Signals] : 1
  } finally {
    await fleet.stop(drainDeadline(settings))
  }
}
