import { apply, awaitsLoop, holdersOf, isUnheld, stateOf } from '@drover/session-store/log/ledger'
import type { Evidence } from '../chaos/invariants.ts'
import { Random } from '../chaos/random.ts'
import { Client, Loop, UNSAFE, Worker } from './actors.ts'
import { World } from './world.ts'

export const VICTIMS = ['store', 'loops', 'workers'] as const

export interface Schedule {
  seed: number
  /** On top of the seed's own faults. */
  crash?: { victim: (typeof VICTIMS)[number]; afterCommit: number }
}

const MODES = ['followup', 'followup', 'steer', 'inject', 'cancel'] as const
/** Far more than any session needs once faults have stopped. */
const CALM_STEPS = 5000

/** Runs one session to its end under a schedule of faults. `rules` is for planting bugs. */
export function simulate({ seed, crash }: Schedule, rules = apply): Evidence & { commits: number } {
  const random = new Random(seed)
  const world: World = new World(random, rules, {
    wake,
    notice,
    call: (call) => world.send(() => random.pick(workers).take(call)),
    committed(count) {
      const victim = count === crash?.afterCommit ? crash.victim : world.faulty && random.chance(0.05) && random.pick(VICTIMS)
      if (victim === 'loops') loops = replace(loops, startLoop)
      if (victim === 'workers') workers = replace(workers, startWorker)
      return victim === 'store'
    },
  })
  const client = new Client(world, 'api')
  const startLoop = () => new Loop(world, 'agent-loop')
  const startWorker = () => new Worker(world, 'tool-executor')
  let loops = [startLoop(), startLoop()]
  let workers = [startWorker(), startWorker()]

  function replace<Process extends Loop | Worker>(processes: Process[], start: () => Process): Process[] {
    for (const process of processes) process.alive = false
    return processes.map(start)
  }

  function wake(head: number) {
    world.send(() => random.pick(loops).hear(head))
  }

  function notice(holder: string, head: number) {
    world.send(() => loops.find(({ address }) => address === holder)?.hear(head))
  }

  /** What the store's chores and everyone's timers do. While faults last, a live holder may be taken for dead. */
  function tick() {
    const { ledger } = world
    const live = [...loops, ...workers]
    for (const address of holdersOf(ledger)) {
      if (!live.some((process) => process.address === address) || (world.faulty && random.chance(0.3)))
        world.later(() => world.write({ kind: 'lost', address }))
    }
    if (ledger.wake === 'backlog') world.later(() => world.write({ kind: 'admit' }))
    if (awaitsLoop(ledger)) wake(ledger.head)
    if (ledger.holder) notice(ledger.holder, ledger.head)
    const callIds = ledger.calls.filter(isUnheld).map(({ id }) => id)
    if (callIds.length > 0) world.later(() => world.write({ kind: 'redeliver', callIds }))
    for (const call of ledger.calls) if (call.state === 'parked') client.answer(call)
    for (const actor of [client, ...live]) actor.tick()
  }

  client.send('followup')
  for (let step = random.between(20, 200); step > 0; step--) {
    if (random.chance(0.03)) client.send(random.pick(MODES))
    if (!world.step() || random.chance(0.02)) tick()
  }
  world.faulty = false
  for (let step = 0; step < CALM_STEPS; step++) {
    if (world.step()) continue
    if (stateOf(world.ledger) === 'idle' && client.unanswered.size === 0) break
    tick()
  }

  const { log, effects, commits } = world
  const minimum = { turns: log.some(({ type }) => type === 'cancel/requested') ? 0 : 1, effects: 0 }
  return { logs: new Map([['simulated', log]]), accepted: client.accepted, effects, unsafe: UNSAFE, minimum, commits }
}
