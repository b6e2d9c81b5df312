import { isDeepStrictEqual } from 'node:util'
import { decide } from '@drover/agent-loop/decide'
import type { SessionEvent } from '@drover/contracts/events'
import { stateOf } from '@drover/plugin/store'
import { fold } from '@drover/session/state'
import { awaitsLoop, holdersOf, isUnheld } from '@drover/session-store/log/pending'
import { UNRECORDED_MS } from '@drover/session-store/work/call-picker'
import type { Evidence } from '../chaos/invariants.ts'
import { Random } from '../chaos/random.ts'
import { Client, Loop, TOOLS, UNSAFE } from './actors.ts'
import { Overtakes } from './fairness.ts'
import { RULES, Session, Store } from './store.ts'
import { Worker } from './worker.ts'
import { checkFiles } from './workspace.ts'
import { World } from './world.ts'

export const VICTIMS = ['store', 'loops', 'workers'] as const

export interface Schedule {
  seed: number
  /** Faults in addition to those of the seed. */
  crash?: { victim: (typeof VICTIMS)[number]; afterCommit: number }
  /**
   * There are no faults. Instead, one tenant queues many turns, each with many calls, before the
   * others ask for theirs.
   */
  noisy?: boolean
}

const MODES = ['followup', 'followup', 'steer', 'inject', 'cancel'] as const
const LOSSES = ['disconnected', 'lost'] as const
/** Far more than the sessions need once faults have stopped. */
const CALM_STEPS = 50_000

/**
 * Runs the sessions of three tenants to their end, with too few places and slots for all of them. A
 * test passes `rules` to plant a bug.
 */
export function simulate({ seed, crash, noisy = false }: Schedule, rules = RULES) {
  const random = new Random(seed)
  const world = new World(random)
  world.faulty = !noisy
  // Each tenant's sessions share a workspace.
  const workspaces = new Map([...'abc'].map((tenant) => [tenant, new rules.Workspace()]))
  const faults = { files: new Set<string>(), pins: new Set<string>(), steps: new Set<string>() }
  const sessions = [...(noisy ? 'aaaabc' : 'aabc')].map(
    (tenant, index) => new Session(tenant, `${tenant}${index}`, workspaces.get(tenant)!),
  )

  /** The rare paths that were taken. */
  const paths = new Set<string>()
  const turns = new Overtakes(sessions, (own) => {
    const states = own.map(({ ledger }) => stateOf(ledger))
    return states.includes('queued') && !states.includes('running')
  })
  const calls = new Overtakes(sessions, (own) =>
    own.some((session) =>
      session.ledger.calls.some(
        (call) =>
          isUnheld(call) &&
          world.now - session.ticketOf(call).queuedAt > UNRECORDED_MS &&
          !workers.some((worker) => worker.has(session, call)),
      ),
    ),
  )

  const store: Store = new Store(world, sessions, rules, {
    wake,
    notice,
    queued: () => world.later(() => random.pick(workers).pull()),
    homeOf,
    offer: (address, work) =>
      workers.some((worker) => worker.address === address && worker.offer(work)),
    claimed(work) {
      paths.add('direct')
      const worker = workers.find(({ address }) => address === work.call.worker)
      world.send(() =>
        worker
          ? worker.takeClaimed(work)
          : store.write(work.session, { kind: 'returned', token: work.call.token! }),
      )
    },
    committed({ tenant, workspace, ledger, log }, events) {
      for (const { state, rolledBack, usesWorkspace } of ledger.calls)
        if (state === 'claimed' && rolledBack) paths.add(usesWorkspace ? 'retry' : 'returned')
      if (
        events.length === 3 &&
        events[0].type === 'tool/result' &&
        events[2].type === 'step/start'
      )
        checkNextStep(log)
      const sharing = sessions.filter((session) => session.workspace === workspace)
      for (const fault of checkFiles(workspace, sharing)) faults.files.add(fault)
      if (events.some(({ type }) => type === 'turn/start')) turns.served(tenant)
      const victim =
        store.commits === crash?.afterCommit
          ? crash.victim
          : world.faulty && random.chance(0.05) && random.pick(VICTIMS)
      if (victim === 'loops') loops = replace(loops, startLoop)
      if (victim === 'workers') workers = replace(workers, startWorker)
      return victim === 'store'
    },
  })
  const client = new Client(store, 'api')
  /** A loop process: an actor for each session, under one address. */
  const startLoop = () => {
    const address = `main.agent-loop.${++world.ids}`
    return sessions.map(
      (session) => new Loop(store, address, session, noisy && session.tenant === 'a' ? 8 : 2),
    )
  }
  const startWorker = () => [
    new Worker(store, rules, ({ session, call }, { address }) => {
      calls.served(session.tenant)
      const home = call.usesWorkspace && homeOf(session)
      if (home?.pinned && home.worker !== address) faults.pins.add(`${call.id} ran on ${address}`)
    }),
  ]
  let loops = [...startLoop(), ...startLoop()]
  let workers = [...startWorker(), ...startWorker()]

  /** Unless fairness is measured, the first worker has pinned the workspace of tenant `b`. */
  function homeOf({ tenant, workspace }: Session) {
    const pinned = tenant === 'b' && !noisy
    const worker = workers.find(({ address }) => pinned || address === workspace.worker)
    return worker && { worker: worker.address, pinned }
  }

  /** A step that starts together with a result is one that the loop would have started by itself. */
  function checkNextStep(log: SessionEvent[]) {
    paths.add('next step')
    const circumstances = { now: 0, tools: TOOLS, maxParallel: 1 }
    const starting = decide(fold(log.slice(0, -1)), circumstances)
    const ending = decide(fold(log.slice(0, -2)), circumstances)
    const isSame =
      isDeepStrictEqual(
        ending.events?.map(({ type }) => type),
        ['step/end'],
      ) &&
      starting.kind === 'step' &&
      starting.step === log.at(-1)!.data.step &&
      starting.input.length === 0
    if (!isSame) faults.steps.add(`the loop would not have written ${log.length}`)
  }

  function replace<Process extends Loop | Worker>(
    processes: Process[],
    start: () => Process[],
  ): Process[] {
    for (const process of processes) process.alive = false
    return [...start(), ...start()]
  }

  function wake(session: Session, head: number) {
    world.send(() => random.pick(loops.filter((loop) => loop.session === session)).hear(head))
  }

  function notice(holder: string, session: Session, head: number) {
    world.send(() =>
      loops.find((loop) => loop.address === holder && loop.session === session)?.hear(head),
    )
  }

  /**
   * Simulates the store's periodic tasks and all timers. While faults last, a live holder may be
   * wrongly declared dead.
   */
  function tick() {
    const live = [...loops, ...workers]
    for (const session of sessions) {
      const { ledger } = session
      for (const address of holdersOf(ledger)) {
        if (
          !live.some((process) => process.address === address) ||
          (world.faulty && random.chance(0.3))
        )
          for (const kind of world.faulty && random.chance(0.5) ? LOSSES.slice(0, 1) : LOSSES)
            world.later(() => store.write(session, { kind, address }))
      }
      for (const call of ledger.calls) {
        const token = call.token!
        const worker = workers.find(({ address }) => address === call.worker)
        // A store that takes over withdraws claims, also ones that are on their way or running.
        const isAsked = worker && call.isDirect && (worker.lacks(call) || random.chance(0.3))
        if (isAsked && worker.offers.withdraw(token))
          world.send(() => store.write(session, { kind: 'returned', token }))
        else if (worker?.lacks(call))
          world.later(() => store.write(session, { kind: 'forgotten', tokens: [token] }))
      }
      if (awaitsLoop(ledger)) wake(session, ledger.head)
      if (ledger.holder) notice(ledger.holder, session, ledger.head)
      const callIds =
        store.queue.length > 0 ? [] : ledger.calls.filter(isUnheld).map(({ id }) => id)
      if (callIds.length > 0)
        world.later(() => store.write(session, { kind: 'redeliver', callIds }))
      for (const call of ledger.calls) if (call.state === 'parked') client.answer(session, call)
    }
    world.later(() => store.admit())
    for (const actor of [client, ...live]) actor.tick()
  }

  const others = sessions.filter(({ tenant }) => !noisy || tenant !== 'a')
  for (const session of sessions) {
    for (let count = others.includes(session) ? 1 : 8; count > 0; count--)
      client.send(session, 'followup')
  }
  for (let step = random.between(50, 500); step > 0; step--) {
    if (random.chance(0.03))
      client.send(random.pick(others), noisy ? 'followup' : random.pick(MODES))
    if (!noisy && random.chance(0.01)) client.upload(random.pick(sessions))
    if (!world.step() || (!noisy && random.chance(0.01))) tick()
  }
  world.faulty = false
  for (let step = 0; step < CALM_STEPS; step++) {
    if (world.step()) continue
    if (sessions.every(({ ledger }) => stateOf(ledger) === 'idle') && client.unanswered.size === 0)
      break
    tick()
  }

  const logs = new Map(sessions.map(({ id, log }) => [id, log]))
  const minimum = {
    turns: sessions.filter(({ log }) => log.every(({ type }) => type !== 'cancel/requested'))
      .length,
    effects: 0,
  }
  const evidence: Evidence = {
    logs,
    accepted: client.accepted,
    effects: world.effects,
    unsafe: UNSAFE,
    minimum,
  }
  return {
    ...evidence,
    faults: Object.entries(faults).flatMap(([invariant, messages]) =>
      [...messages].map((message) => ({ invariant, message })),
    ),
    paths,
    commits: store.commits,
    overtakes: { turns: turns.worst, calls: calls.worst },
  }
}
