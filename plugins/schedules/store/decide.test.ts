import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { decide, type Entry, INITIAL, type Input, type State } from './decide.ts'

const KINDS = ['due', 'started', 'finished', 'refused', 'again'] as const
const moves = fc.array(fc.tuple(fc.constantFrom(...KINDS), fc.nat(3000)), { minLength: 40 })
const overlaps = fc.constantFrom('skip' as const, 'queue' as const)

test('each firing starts at most once, in order, and is listed or pending, whatever inputs repeat', () => {
  const property = fc.property(overlaps, fc.boolean(), moves, (overlap, sharesSession, moves) => {
    const rules = {
      timing: { everySeconds: 1 },
      overlap,
      sharesSession,
      isPaused: false,
      maxQueued: 2,
      failingAfter: 3,
      idsOf: ({ number }: { number: number }) => ({ run: `${number}`, session: 's' }),
    }
    let [state, now]: [State, number] = [{ ...INITIAL, due: 1000 }, 0]
    const [sent, starts, history] = [[] as Input[], [] as number[], new Map<number, Entry>()]
    for (const [kind, pick] of moves) {
      const run = state.active[pick % state.active.length]?.run ?? 'none'
      const inputs: Record<typeof kind, Input | undefined> = {
        due: { kind: 'due', at: state.due! },
        started: { kind: 'started', run, uid: 'u' },
        finished: { kind: 'finished', run, reason: 'completed' },
        refused: { kind: 'refused', run, error: { code: 'NO', message: '' } },
        again: sent[pick % sent.length],
      }
      const input = inputs[kind]
      if (!input) continue
      if (kind === 'due') now = state.due! + pick
      sent.push(input)
      const decision = decide(rules, state, input, now)
      state = decision.state
      if (decision.start) starts.push(decision.start.number)
      for (const entry of decision.entries) history.set(entry.number, entry)
      expect(state.due).toBeGreaterThan(now)
      expect(state.active.length).toBeLessThanOrEqual(sharesSession && overlap === 'queue' ? 3 : 1)
      if (state.queued.length > 0) expect(state.active).not.toEqual([])
    }
    expect(starts).toEqual([...new Set(starts)].sort((a, b) => a - b))
    const pending = [...state.active, ...state.queued].map(({ number }) => number)
    const fired = moves.filter(([kind]) => kind === 'due').length
    expect(new Set([...history.keys(), ...pending]).size).toBe(fired)
  })
  fc.assert(property, { seed: 1 })
})
