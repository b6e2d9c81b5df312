import { apply } from '@drover/session-store/log/ledger'
import { describe, expect, test } from 'vitest'
import { check } from '../chaos/invariants.ts'
import { type Schedule, simulate, VICTIMS } from './simulate.ts'
import { RULES } from './store.ts'

const { SIMULATION_SEED, SIMULATION_SEEDS = 1500 } = process.env
const seeds = (count: number) =>
  SIMULATION_SEED ? [Number(SIMULATION_SEED)] : Array.from({ length: count }, (_, seed) => seed)

const violationsOf = (evidence: ReturnType<typeof simulate>) => [
  ...check(evidence),
  ...evidence.faults,
]

function run(schedule: Schedule) {
  const evidence = simulate(schedule)
  const log = [...evidence.logs.values()].flat()
  const violations = violationsOf(evidence)
  if (violations.length > 0) {
    const events = log
      .map(({ session, seq, type, data }) => `${session} ${seq} ${type} ${JSON.stringify(data)}`)
      .join('\n')
    expect(
      violations,
      `${events}\nReplay ${JSON.stringify(schedule)} with SIMULATION_SEED=${schedule.seed}`,
    ).toEqual([])
  }
  return { ...evidence, log }
}

test('every invariant holds while messages are dropped, repeated and reordered', () => {
  const seen = new Set<string>()
  for (const seed of seeds(Number(SIMULATION_SEEDS))) {
    const { log, paths } = run({ seed })
    for (const { type, data } of log) seen.add(data.code ?? data.reason ?? type)
    for (const path of paths) seen.add(path)
  }
  const hard = [
    'TOOL_OUTCOME_UNKNOWN',
    'retry',
    'direct',
    'returned',
    'next step',
    'CANCELLED',
    'cancelled',
    'assistant/attempt',
    'approval/decided',
    'tool/answered',
  ]
  if (!SIMULATION_SEED) expect([...seen]).toEqual(expect.arrayContaining(hard))
})

test('every invariant holds whoever crashes after whichever commit', () => {
  for (const seed of seeds(12)) {
    const { commits } = run({ seed })
    expect(commits).toBeGreaterThan(1)
    for (let afterCommit = 1; afterCommit <= commits; afterCommit++) {
      for (const victim of VICTIMS) run({ seed, crash: { victim, afterCommit } })
    }
  }
})

describe('beside a noisy tenant', () => {
  /**
   * The worst over many seeds, of the turns or calls that one tenant got while another waited for
   * its next.
   */
  const worst = (kind: 'turns' | 'calls', play: typeof run | typeof simulate) =>
    Math.max(...seeds(60).map((seed) => play({ seed, noisy: true }).overtakes[kind]))
  // Those that have a place already may each start their turn, and one more may be ahead in the
  // rotation.
  const MAX = { turns: 4, calls: 2 }

  test.each(['turns', 'calls'] as const)('tenants get their %s in rotation', (kind) => {
    expect(worst(kind, run)).toBeLessThanOrEqual(MAX[kind])
  })

  test('the simulation finds a session that keeps its place', () => {
    const rules = {
      ...RULES,
      apply: (ledger, operation) => apply(ledger, { ...operation, contended: false }),
    }
    expect(worst('turns', (schedule) => simulate(schedule, rules))).toBeGreaterThan(MAX.turns)
  })

  test('the simulation finds calls that are first come, first served', () => {
    class CallPicker extends RULES.CallPicker {
      override update() {}
    }
    expect(
      worst('calls', (schedule) => simulate(schedule, { ...RULES, CallPicker })),
    ).toBeGreaterThan(MAX.calls)
  })
})

test('a seed gives the same history every time', () => {
  expect(simulate({ seed: 7 })).toEqual(simulate({ seed: 7 }))
  expect(simulate({ seed: 7 })).not.toEqual(simulate({ seed: 8 }))
})

describe('the simulation finds a store that', () => {
  const unclaimed = (ledger) => ({
    ...ledger,
    calls: ledger.calls.map((call) =>
      call.state === 'claimed' ? { ...call, state: 'queued' } : call,
    ),
  })
  const bugs: [string, string, typeof apply][] = [
    [
      "takes any delivery's claim for a retry",
      'effects',
      (ledger, operation) =>
        apply(
          ledger,
          operation.kind === 'report' ? { ...operation, token: 'the same for all' } : operation,
        ),
    ],
    [
      "runs a lost worker's call again",
      'effects',
      (ledger, operation) =>
        apply(operation.kind === 'lost' ? unclaimed(ledger) : ledger, operation),
    ],
    [
      'appends a decision that rests on an old log',
      'balanced',
      (ledger, operation) =>
        apply(
          ledger,
          operation.kind === 'decision' ? { ...operation, basedOn: ledger.head } : operation,
        ),
    ],
    [
      'lets a session rest although input has come',
      'messages',
      (ledger, operation) =>
        apply(
          ledger,
          operation.kind === 'decision' && operation.events.length === 0
            ? { ...operation, basedOn: ledger.head }
            : operation,
        ),
    ],
    [
      'starts the next step although input has come',
      'steps',
      (ledger, operation) => {
        const change = apply(ledger, operation)
        if (operation.kind !== 'input' || typeof change === 'string') return change
        return { ...change, ledger: { ...change.ledger, next: ledger.next } }
      },
    ],
    [
      'never gives up on a holder',
      'ends',
      (ledger, operation) => (operation.kind === 'lost' ? 'moot' : apply(ledger, operation)),
    ],
  ]

  const { CallPicker, SlotOffers, Workspace } = RULES
  const otherBugs: [string, string, Partial<typeof RULES>][] = [
    [
      'takes back a claim that has started',
      'effects',
      {
        SlotOffers: class extends SlotOffers {
          override withdraw = () => true
        },
      },
    ],
    [
      'has a worker which runs a claim each time that it hears of it',
      'effects',
      {
        SlotOffers: class extends SlotOffers {
          override redeem = () => true
        },
      },
    ],
    [
      'commits files over an upload',
      'files',
      {
        Workspace: class extends Workspace {
          override refusalOf = (files) => super.refusalOf({ ...files, base: this.tree })
        },
      },
    ],
    [
      "keeps a stale worker's files",
      'files',
      {
        Workspace: class extends Workspace {
          override discard = (files) => this.refusalOf(files) || this.commit(files)
        },
      },
    ],
    [
      'lets two calls write at once',
      'files',
      {
        Workspace: class extends Workspace {
          override isWriter = () => true
        },
      },
    ],
    [
      'waits for a dead writer',
      'ends',
      {
        Workspace: class extends Workspace {
          override isLive = () => true
        },
      },
    ],
    [
      'runs a command that has a network again',
      'effects',
      {
        apply: (ledger, operation) =>
          apply(ledger, { ...operation, onLoss: operation.onLoss && 'retry' }),
      },
    ],
    [
      'forgets that a call which runs again has started',
      'effects',
      {
        apply: (ledger, operation) =>
          apply(
            { ...ledger, calls: ledger.calls.map((call) => ({ ...call, rolledBack: undefined })) },
            operation,
          ),
      },
    ],
    [
      'gives a pinned call to another worker',
      'pins',
      {
        CallPicker: class extends CallPicker {
          override update = (calls) => super.update(calls.map(({ home: _, ...call }) => call))
        },
      },
    ],
  ]

  test.each([
    ...bugs.map(([name, invariant, apply]) => [name, invariant, { apply }] as const),
    ...otherBugs,
  ])('%s', (_, invariant, rules) => {
    const breaks = (seed: number) => {
      try {
        return violationsOf(simulate({ seed }, { ...RULES, ...rules })).some(
          (violation) => violation.invariant === invariant,
        )
      } catch {
        // Another rule refused what the bug led to.
        return false
      }
    }
    expect(Array.from({ length: 3000 }, (_, seed) => seed).some(breaks)).toBe(true)
  })
})
