import type { Context } from '@deepseek-ai/cordis'
import { DroverError, hasCode } from '@drover/contracts/errors'
import type { SessionEvent } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import { canSee } from '@drover/contracts/owners'
import type { RunRequest, RunStatus } from '@drover/contracts/runs'
import type { SessionInfo } from '@drover/contracts/sessions'
import { type Caller, GetRun, StartRun } from '@drover/contracts/store'
import type { Persistence, SessionRecord } from '@drover/plugin/persistence'
import { childId } from '@drover/plugins/subagents/delegation'
import { derivedId } from '@drover/runtime/agents'
import { runPeriodically, serve } from '@drover/runtime/serve'
import { type Commit, keys } from '../log/journal.ts'
import { type Intake, receipt, type Submitted, sentBy } from './intake.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    runs: Runs
  }
}

export interface RunStart {
  caller: Caller
  id: string
  session: string
  request: RunRequest
  key?: string
  directory?: string
}

interface Waiter {
  id: string
  session: SessionInfo
  /** Up to here, the log is known not to finish the run. */
  seen: number
  /** This replica has written to the session since the last poll, so no other is likely to have. */
  local: boolean
  resolve(status: RunStatus | Promise<RunStatus>): void
}

function outcome(
  { session, data }: SessionEvent<'run/finished'>,
  reply: SessionEvent<'assistant/message'> | undefined,
): RunStatus {
  const { id, reason, usage, output, error } = data
  return {
    status: 'finished',
    id,
    session,
    reason,
    text: reply?.data.text ?? '',
    usage,
    output,
    error,
  }
}

/** A run is a message with a name, and the outcome of the turn that claims it. */
export class Runs {
  readonly #persistence: Persistence
  readonly #intake: Intake
  readonly #waiters = new Map<string, Set<Waiter>>()

  constructor(persistence: Persistence, intake: Intake) {
    this.#persistence = persistence
    this.#intake = intake
  }

  async start({ caller, id, session, request, key, directory }: RunStart): Promise<Submitted> {
    const { content, metadata, outputSchema, agent, workspace } = request
    if (outputSchema)
      await (await import('@drover/runtime/json-schema')).checkSchema(outputSchema, caller.tenant)
    const asked = ['run', { ...request, id }]
    return this.#intake.submit({
      caller,
      id: session,
      create: {
        when: request.session ? 'maybe' : 'likely',
        origin: await this.#intake.originOf(caller, request, directory),
      },
      check(existing) {
        const refuse = (what: string): never => {
          throw new DroverError(
            'CONFLICT',
            `the session "${session}" ${what}, and a run cannot change that`,
          )
        }
        // A session's id can be worked out from its run's, so an end user could create it first to receive the run.
        if (!request.session && existing.owner !== caller.owner) refuse('has another owner')
        if (agent && agent !== existing.agent) refuse(`has the agent "${existing.agent}"`)
        if (
          workspace &&
          !(existing.workspace.kind === 'named' && existing.workspace.name === workspace)
        )
          refuse('has another workspace')
      },
      events: [
        {
          type: 'inbox/added',
          data: { ...sentBy(caller), mode: 'followup', content, metadata, run: id, outputSchema },
        },
      ],
      receipts: [
        receipt(`run ${id}`, asked),
        ...(key === undefined ? [] : [receipt(`key ${key}`, asked)]),
      ],
    })
  }

  async sessionOf(tenant: string, id: string, caller?: Caller): Promise<SessionInfo> {
    const found = await this.#persistence.findReceipt(tenant, derivedId(`run ${id}`))
    const record = found && (await this.#persistence.load(found.uid))
    if (!record || !canSee(caller, record.info))
      throw new DroverError('RUN_NOT_FOUND', `there is no run "${id}"`)
    return record.info
  }

  async status(session: SessionInfo, id: string): Promise<RunStatus> {
    const [record, seq] = await Promise.all([
      this.#persistence.load(session.uid),
      this.#persistence.findKey(session.uid, keys.finished(id)),
    ])
    if (!record)
      throw new DroverError('RUN_NOT_FOUND', `the session of the run "${id}" was deleted`)
    if (!seq) {
      return {
        status: (await this.#needsPerson(record)) ? 'waiting' : 'accepted',
        id,
        session: session.id,
      }
    }
    const last = async <Event>(type: string): Promise<Event> =>
      parseJson<[Event]>(
        (
          await this.#persistence.read(session, {
            until: seq,
            types: [type],
            limit: 1,
            newestFirst: true,
          })
        ).json,
      )[0]
    const finished = await last<SessionEvent<'run/finished'>>('run/finished')
    return outcome(
      finished,
      finished.data.answered
        ? await last<SessionEvent<'assistant/message'>>('assistant/message')
        : undefined,
    )
  }

  /** `seen` is a seq up to which the run is known to be unfinished, or 0. */
  wait(session: SessionInfo, id: string, seen: number, signal: AbortSignal): Promise<RunStatus> {
    return new Promise((resolve) => {
      const waiters = this.#waiters.get(session.uid) ?? new Set()
      const waiter: Waiter = {
        id,
        session,
        seen,
        local: false,
        resolve: (status) => {
          if (waiters.delete(waiter) && waiters.size === 0) this.#waiters.delete(session.uid)
          resolve(status)
        },
      }
      this.#waiters.set(session.uid, waiters.add(waiter))
      const giveUp = (): void =>
        waiter.resolve(
          Promise.reject(new DroverError('UNAVAILABLE', 'the wait for the run was ended')),
        )
      if (signal.aborted) giveUp()
      else signal.addEventListener('abort', () => waiters.has(waiter) && giveUp())
      if (seen === 0) this.#check(waiter).catch(() => {})
    })
  }

  committed({ entry, before, after, events }: Commit): void {
    for (const waiter of this.#waiters.get(after.info.uid) ?? []) {
      waiter.local = waiter.seen === before.ledger.head
      if (waiter.local) waiter.seen = after.ledger.head
      const finished = events.find(
        (event) => event.type === 'run/finished' && event.data.id === waiter.id,
      ) as SessionEvent<'run/finished'> | undefined
      if (!finished) continue
      const reply = finished.data.answered
        ? entry.eventAt<'assistant/message'>(after.ledger.reply)
        : Promise.resolve(undefined)
      waiter.resolve(reply.then((event) => outcome(finished, event)))
    }
  }

  /** Ends every wait with this error, so that its caller asks another store. */
  endWaits(error: unknown): void {
    for (const waiter of this.#allWaiters()) waiter.resolve(Promise.reject(error))
  }

  /** Finds the runs that another replica has finished. */
  async poll(): Promise<void> {
    const all = this.#allWaiters()
    const waiters = all.filter(({ local }) => !local)
    for (const waiter of all) waiter.local = false
    if (waiters.length === 0) return
    const heads = await this.#persistence.heads(waiters.map(({ session }) => session.uid))
    for (const waiter of waiters) {
      const head = heads[waiter.session.uid] ?? Infinity
      if (head === waiter.seen) continue
      await this.#check(waiter)
      waiter.seen = head
    }
  }

  #allWaiters(): Waiter[] {
    return [...this.#waiters.values()].flatMap((set) => [...set])
  }

  /** Whether the session, or a subagent below it, waits for an approval or an answer. */
  async #needsPerson({ info, ledger }: SessionRecord): Promise<boolean> {
    const waits = ledger.calls.map(async ({ id, awaits }) => {
      if (awaits !== 'subagent') return awaits === 'approval' || awaits === 'question'
      const child = await this.#persistence.find({ tenant: info.tenant, id: childId(info, id) })
      const record = child && (await this.#persistence.load(child.info.uid))
      return record !== undefined && this.#needsPerson(record)
    })
    return (await Promise.all(waits)).includes(true)
  }

  async #check(waiter: Waiter): Promise<void> {
    const checking = this.status(waiter.session, waiter.id).then(async (status) => {
      // A failover to a replica that was behind may have lost the run's message, and its receipt with it.
      if (status.status !== 'finished') await this.sessionOf(waiter.session.tenant, waiter.id)
      return status
    })
    const settled = await checking.then(
      ({ status }) => status === 'finished',
      (error: DroverError) => error.code === 'RUN_NOT_FOUND' || Promise.reject(error),
    )
    if (settled) waiter.resolve(checking)
  }
}

export const inject = ['bus', 'persistence', 'intake']

export function apply(ctx: Context): void {
  const runs = new Runs(ctx.persistence, ctx.intake)
  ctx.provide('runs', runs)
  ctx.on('store/committed', (commit) => runs.committed(commit))
  const stores = ctx.bus.replicas('session-store')
  runPeriodically(ctx, 250, 'the watch on runs', () =>
    runs.poll().catch((error: unknown) => {
      if (
        hasCode(error, 'UNAVAILABLE') &&
        stores.members.some(({ address }) => address !== ctx.host.address)
      )
        runs.endWaits(error)
      throw error
    }),
  )

  serve(ctx, StartRun, async ({ wait, ...start }, incoming) => {
    const { session, seq, repeated } = await runs.start(start)
    if (wait) return runs.wait(session, start.id, repeated ? 0 : seq, incoming.signal)
    const status: RunStatus = repeated
      ? await runs.status(session, start.id)
      : { status: 'accepted', id: start.id, session: session.id }
    return status.status === 'finished' ? status : { ...status, seq }
  })

  serve(ctx, GetRun, async ({ tenant, caller, id, wait }, incoming) => {
    const session = await runs.sessionOf(tenant, id, caller)
    return wait ? runs.wait(session, id, 0, incoming.signal) : runs.status(session, id)
  })
}
