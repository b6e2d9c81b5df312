import type { Context } from '@deepseek-ai/cordis'
import { needsPerson } from '@drover/contracts/approvals'
import { CALL } from '@drover/contracts/calls'
import { DroverError, hasCode } from '@drover/contracts/errors'
import type { EventType, SessionEvent } from '@drover/contracts/events'
import { canSee } from '@drover/contracts/owners'
import type { RunStatus } from '@drover/contracts/runs'
import { agentNameOf, agentRefOf, type SessionInfo } from '@drover/contracts/sessions'
import { type Caller, GetRun, StartRun } from '@drover/contracts/store'
import { checkSchema, runPeriodically } from '@drover/plugin'
import {
  type Commit,
  type Intake,
  type Journal,
  lastEvent,
  type Persistence,
  type RunStart,
  type Runs,
  receipt,
  runReceipt,
  runReceiptKey,
  type SessionRecord,
  type Submitted,
  sentBy,
} from '@drover/plugin/store'
import { childId } from '@drover/session/ids'
import { keys } from '../log/event-rows.ts'
import { pendingCalls, waitsForCaller } from './pending-calls.ts'

interface Waiter {
  id: string
  session: SessionInfo
  /** Up to this seq, the run is known to be unfinished and to have no calls for its caller. */
  seen: number
  /** This replica wrote to the session since the last poll, so the next poll can skip it. */
  local: boolean
  resolve(status: RunStatus | Promise<RunStatus>): void
}

function deleted(id: string): DroverError {
  return new DroverError('RUN_NOT_FOUND', `the session of the run "${id}" was deleted`)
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

/**
 * Starts runs and reports their status. A run is a message with an id. Its outcome is that of the
 * turn that takes the message.
 */
class SessionRuns implements Runs {
  readonly #persistence: Persistence
  readonly #journal: Journal
  readonly #intake: Intake
  readonly #waiters = new Map<string, Set<Waiter>>()

  constructor({ persistence, journal, intake }: Context) {
    this.#journal = journal
    this.#persistence = persistence
    this.#intake = intake
  }

  async start(start: RunStart): Promise<Submitted> {
    const { caller, others, id, session, request, key, directory } = start
    const { content, metadata, outputSchema, tools, agent, workspace } = request
    if (outputSchema) await checkSchema(outputSchema, caller.tenant)
    const asked = ['run', { ...request, id }]
    return this.#intake.submit({
      caller,
      id: session,
      create: {
        // A request with tools is repeated after each of their calls.
        when: request.session || tools ? 'maybe' : 'likely',
        origin: await this.#intake.originOf(caller, { agent, workspace, metadata }, directory),
      },
      check(existing) {
        const refuse = (what: string): never => {
          throw new DroverError(
            'CONFLICT',
            `the session "${session}" ${what}, and a run cannot change that`,
          )
        }
        // A session's id is derived from its run's id, so an end user could create that session
        // first in order to receive the run.
        if (!request.session && existing.owner !== caller.owner) refuse('has another owner')
        if (agent && agent !== agentNameOf(existing) && agent !== agentRefOf(existing))
          refuse(`has the agent "${agentRefOf(existing)}"`)
        if (
          workspace &&
          !(existing.workspace.kind === 'named' && existing.workspace.name === workspace)
        )
          refuse('has another workspace')
      },
      events: [
        {
          type: 'inbox/added',
          data: {
            ...sentBy(caller),
            others,
            mode: 'followup',
            content,
            metadata,
            run: id,
            outputSchema,
            tools,
          },
        },
      ],
      receipts: [
        runReceipt(id, asked),
        ...(key === undefined ? [] : [receipt(`key ${key}`, asked)]),
      ],
    })
  }

  async sessionOf(tenant: string, id: string, caller?: Caller): Promise<SessionInfo> {
    const found = await this.#persistence.findReceipt(tenant, runReceiptKey(id))
    const record = found && (await this.#persistence.load(found.uid))
    if (!record || !canSee(caller, record.info))
      throw new DroverError('RUN_NOT_FOUND', `there is no run "${id}"`)
    return record.info
  }

  async status(session: SessionInfo, id: string): Promise<RunStatus> {
    const [loaded, seq] = await Promise.all([
      this.#journal.load(session.uid),
      this.#persistence.findKey(session.uid, keys.finished(id)),
    ])
    if (!loaded) throw deleted(id)
    if (!seq) {
      const { record } = loaded
      const calls = await pendingCalls(loaded, record, id)
      if (calls.length > 0) return { status: 'waiting', id, session: session.id, calls }
      return {
        status: (await this.#waitsForPerson(record)) ? 'waiting' : 'accepted',
        id,
        session: session.id,
      }
    }
    const last = <Type extends EventType>(type: Type) =>
      lastEvent(this.#persistence, session, type, seq)
    const finished = await last('run/finished')
    if (!finished) throw deleted(id)
    return outcome(finished, finished.data.answered ? await last('assistant/message') : undefined)
  }

  /**
   * Waits until a run has finished, or has calls for its caller. `seen` is a seq up to which it is
   * known to have neither, or 0.
   */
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
      const abort = (): void =>
        waiter.resolve(
          Promise.reject(new DroverError('UNAVAILABLE', 'the wait for the run was ended')),
        )
      if (signal.aborted) abort()
      else signal.addEventListener('abort', () => waiters.has(waiter) && abort())
      if (seen === 0) this.#check(waiter).catch(() => {})
    })
  }

  committed({ session, before, after, events }: Commit): void {
    for (const waiter of this.#waiters.get(after.info.uid) ?? []) {
      waiter.local = waiter.seen === before.ledger.head
      if (waiter.local) waiter.seen = after.ledger.head
      const finished = events.find(
        (event) => event.type === 'run/finished' && event.data.id === waiter.id,
      ) as SessionEvent<'run/finished'> | undefined
      if (!finished && events.length > 0 && waitsForCaller(after.ledger)) {
        const {
          id,
          session: { id: name },
        } = waiter
        pendingCalls(session, after, id).then(
          (calls) =>
            calls.length > 0 && waiter.resolve({ status: 'waiting', id, session: name, calls }),
          (error) => waiter.resolve(Promise.reject(error)),
        )
      }
      if (!finished) continue
      const reply = finished.data.answered
        ? session.eventAt<'assistant/message'>(after.ledger.reply)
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

  /** Whether the session, or a child session that it waits for, waits for a person or a caller. */
  async #waitsForPerson({ info, ledger }: SessionRecord): Promise<boolean> {
    const waits = ledger.calls.map(async ({ id, awaits }) => {
      if (!awaits) return false
      if (needsPerson(awaits)) return true
      if (awaits === CALL) return waitsForCaller(ledger)
      const child = await this.#persistence.find({ tenant: info.tenant, id: childId(info, id) })
      const record = child && (await this.#persistence.load(child.info.uid))
      return record !== undefined && this.#waitsForPerson(record)
    })
    return (await Promise.all(waits)).includes(true)
  }

  async #check(waiter: Waiter): Promise<void> {
    const checking = this.status(waiter.session, waiter.id).then(async (status) => {
      // A failover to a replica that was behind may have lost the run's message, and its receipt
      // with it.
      if (status.status !== 'finished') await this.sessionOf(waiter.session.tenant, waiter.id)
      return status
    })
    const settled = await checking.then(
      (status) => status.status === 'finished' || status.calls !== undefined,
      (error: DroverError) => error.code === 'RUN_NOT_FOUND' || Promise.reject(error),
    )
    if (settled) waiter.resolve(checking)
  }
}

export const inject = ['bus', 'rpc', 'persistence', 'journal', 'intake']

export function apply(ctx: Context): void {
  const runs = new SessionRuns(ctx)
  ctx.provide('runs', runs)
  ctx.on('store/committed', (commit) => runs.committed(commit))
  const stores = ctx.bus.replicas('session-store')
  runPeriodically(ctx, 250, 'polling for finished runs', () =>
    runs.poll().catch((error: unknown) => {
      if (
        hasCode(error, 'UNAVAILABLE') &&
        stores.members.some(({ address }) => address !== ctx.host.address)
      )
        runs.endWaits(error)
      throw error
    }),
  )

  ctx.rpc.serve(StartRun, async ({ wait, ...start }, incoming) => {
    const { session, seq, repeated } = await runs.start(start)
    if (wait) return runs.wait(session, start.id, repeated ? 0 : seq, incoming.signal)
    const status: RunStatus = repeated
      ? await runs.status(session, start.id)
      : { status: 'accepted', id: start.id, session: session.id }
    return status.status === 'finished' ? status : { ...status, seq }
  })

  ctx.rpc.serve(GetRun, async ({ tenant, caller, id, wait }, incoming) => {
    const session = await runs.sessionOf(tenant, id, caller)
    return wait ? runs.wait(session, id, 0, incoming.signal) : runs.status(session, id)
  })
}
