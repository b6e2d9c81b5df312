import type { ReplicaSet } from '@drover/bus/replicas'
import { type Address, serviceAt } from '@drover/contracts/subjects'
import { runPeriodically } from '@drover/plugin'
import type { Commit, OpenCall } from '@drover/plugin/store'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import type { StoreContext } from '../log/journal.ts'
import { EMPTY_LEDGER } from '../log/ledger.ts'
import { awaitsLoop, dispatchesOf, isUnheld } from '../log/pending.ts'
import { Liveness } from './liveness.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Makes a detector of lost processes, for one periodic task. */
    liveness: () => Liveness
  }
}

export const inject = ['bus', 'persistence', 'journal', 'dispatcher', 'directCalls', 'admission']

export const Config = z.strictObject({
  workerSilenceMs: z
    .int()
    .min(1000)
    .default(10_000)
    .describe('A tool worker that answers no ping for this many milliseconds counts as dead'),
})

const ROUND_MS = 150
/** Each round renews the watch on the instances that running sessions depend on. */
const WATCH_MS = 2 * ROUND_MS

const awaitsWorkspaceWorker = (call: OpenCall): boolean => !!call.usesWorkspace && isUnheld(call)

/** Takes work back from loops, workers and other stores that are gone. */
export function apply(ctx: StoreContext, config: z.infer<typeof Config>): void {
  const { bus, persistence, journal, dispatcher, directCalls, admission, host, log } = ctx
  const newLiveness = (): Liveness => new Liveness(bus, config.workerSilenceMs)
  const liveness = newLiveness()
  ctx.provide('liveness', newLiveness)
  const [loops, stores] = [bus.replicas('agent-loop'), bus.replicas('session-store')]
  const workers = bus.replicas('tool-executor')
  /** Processes whose connections have closed, and whose work has not been looked at yet. */
  const absent = new Set<Address>()
  /**
   * Processes that were recently lost. A watched process is reported absent repeatedly, which catches a
   * commit of its own that lands after its death.
   */
  const recentlyLost = new LRUCache<Address, true>({ max: 256, ttl: 10 * WATCH_MS })
  /** The wake-ups that were sent again when the last loop was lost, by session and version. */
  let resent = new Set<string>()

  async function takeOver(address: Address): Promise<void> {
    const uids = await persistence.dependingOn(address)
    if (uids.length === 0) return
    log.info(
      { instance: address, sessions: uids.length },
      `taking over from a ${serviceAt(address)} that is gone`,
    )
    host.hooks.notify('store/takeover', undefined, address, uids.length)
    await Promise.all(
      uids.map((uid) => journal.write(uid, { operation: { kind: 'lost', address } })),
    )
  }

  /** Takes back a worker's calls that can run again. The others wait for it to come back. */
  async function retryElsewhere(address: Address): Promise<void> {
    const operation = { kind: 'disconnected' as const, address }
    const uids = await persistence.dependingOn(address)
    const written = await Promise.all(uids.map((uid) => journal.write(uid, { operation })))
    const sessions = written.filter(({ status }) => status === 'committed').length
    if (sessions === 0) return
    log.info({ instance: address, sessions }, 'running again the calls of a worker that is gone')
    host.hooks.notify('store/takeover', undefined, address, sessions)
  }

  /**
   * Resends the pending work of a session whose previous writer is gone. That store may have died
   * between a commit and its dispatch.
   */
  async function resendForLostWriter({ session, before }: Commit): Promise<void> {
    if (stores.has(before.writer) && (await bus.probe(before.writer, 500)) === 'alive') return
    const pendingBefore = dispatchesOf(EMPTY_LEDGER, before.ledger)
    const { wake, calls, aborts } = dispatchesOf(EMPTY_LEDGER, session.record.ledger)
    dispatcher.send(session, session.record, {
      wake: wake && pendingBefore.wake,
      calls: calls.filter(({ id }) => pendingBefore.calls.some((call) => call.id === id)),
      aborts,
    })
    dispatcher.notifyHolder(session.record)
    const { uid } = before.info
    await Promise.allSettled(before.ledger.calls.map((call) => directCalls.withdraw(uid, call)))
  }

  /**
   * A lost loop may have received a wake-up and never acknowledged it. The queue would hold that
   * until its ack timeout. Each wake-up is resent only once, so that one that crashes loops still
   * reaches its delivery limit.
   */
  async function resendWakeUps(): Promise<void> {
    const earlier = resent
    resent = new Set()
    for (const record of await persistence.stalled(0, host.address)) {
      if (!awaitsLoop(record.ledger)) continue
      const key = `${record.info.uid} ${record.version}`
      resent.add(key)
      if (!earlier.has(key)) dispatcher.wake(record)
    }
  }

  /** A lost worker may have taken such a call from the queue, and not yet have reported on it. */
  async function resendWorkspaceCalls(): Promise<void> {
    const resending = (await persistence.stalled(0, host.address)).map(({ info, ledger }) => {
      const callIds = ledger.calls.filter(awaitsWorkspaceWorker).map(({ id }) => id)
      const operation = { kind: 'redeliver' as const, callIds }
      return callIds.length > 0 && journal.write(info.uid, { operation })
    })
    await Promise.all(resending)
  }

  function watchAll({ members }: ReplicaSet): void {
    for (const { address } of members) if (address !== host.address) bus.watch(address, WATCH_MS)
  }

  ctx.on('store/committed', (commit) => {
    const { before, after } = commit
    if (after.ledger.holder) bus.watch(after.ledger.holder, WATCH_MS)
    else if (awaitsLoop(after.ledger)) watchAll(loops)
    if (after.ledger.calls.some(awaitsWorkspaceWorker)) watchAll(workers)
    return before.writer === after.writer ? undefined : resendForLostWriter(commit)
  })

  const takeovers = runPeriodically(ctx, 1000, 'taking over from killed processes', async () => {
    const addresses = [...absent]
    absent.clear()
    const newlyLost = addresses.filter((address) => !recentlyLost.has(address))
    for (const address of addresses) recentlyLost.set(address, true)
    const services = new Set(newlyLost.map(serviceAt))
    if (services.has('agent-loop') && loops.members.length > 0) await resendWakeUps()
    // A worker may reconnect with a real result, so it gets the whole of `workerSilenceMs`.
    const gone = addresses.filter((address) => serviceAt(address) !== 'tool-executor')
    await Promise.all(gone.map(takeOver))
    if (services.has('tool-executor')) await resendWorkspaceCalls()
  })
  ctx.effect(() =>
    bus.onAbsent((address) => {
      if (!['agent-loop', 'session-store', 'tool-executor'].includes(serviceAt(address))) return
      absent.add(address)
      takeovers.runNow()
    }),
  )

  runPeriodically(ctx, ROUND_MS, 'checking the holders of work', async () => {
    const groups = await admission.countRunning()
    if (groups.length > 0) for (const replicas of [loops, stores]) watchAll(replicas)
    const addresses = new Set(groups.flatMap((group) => group.addresses))
    addresses.delete(host.address)
    const { gone, disconnected } = await liveness.check([...addresses])
    for (const address of disconnected) absent.add(address)
    if (disconnected.length > 0) takeovers.runNow()
    await Promise.all([...gone.map(takeOver), ...disconnected.map(retryElsewhere)])
  })
}
