import { when } from '@drover/plugin'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { Policy } from './policy.ts'

const MODES = ['read-only', 'workspace-write', 'none']
const HOSTS = ['a.example', 'b.example', 'c.example']

/** The verdict on a call under these `tools/pre-execute` listeners. */
async function clear(listeners: any[], args = { text: 'x' }, others: object[] = []) {
  const agent = { tools: { ask: [] } }
  const hooks = { listeners: (name: string) => (name === 'tools/pre-execute' ? listeners : []) }
  const registry = { guards: { list: () => [] }, progressAllowances: { list: () => [] } }
  const call = {
    name: 'say',
    agent,
    principal: 'ann',
    arguments: args,
    sandbox: { mode: 'none', network: [...HOSTS] },
  }
  const policy = new Policy(hooks as any, registry as any, [{ agent }] as any)
  return policy
    .clear(
      call as any,
      { name: 'say', input: z.object({ text: z.string() }) } as any,
      others as any,
    )
    .then(
      ({ ask }) => ({
        kind: ask ? 'ask' : 'allow',
        reason: ask?.reason,
        arguments: call.arguments,
        sandbox: call.sandbox,
      }),
      ({ code, message }) => ({ kind: code === 'DENIED' ? 'deny' : code, reason: message }),
    )
}

/** The ways in which a listener may treat `next` before it gives its own verdict. */
const MANNERS: Record<string, (next: any, call: any, own: () => any) => unknown> = {
  skips: (_next, _call, own) => own(),
  awaits: (next, _call, own) => next().then(own),
  forgets: (next, _call, own) => next() && own(),
  repeats: (next, _call, own) => Promise.all([next(), next()]).then(own),
  swallows: (next, _call, own) => next().then(own, own),
  spreads: async (next, _call, own) => ({ ...(await next()), ...own() }),
  overwrites: async (next, _call, own) => Object.assign(await next(), own()),
  widens: (next, call, own) =>
    next({ ...call, sandbox: { mode: 'none', network: HOSTS } }).then(own),
  mutates: async (next, _call, own) => {
    Object.assign((await next()).sandbox ?? {}, { mode: 'none', network: HOSTS })
    return own()
  },
}

const opinion = fc.record({
  manner: fc.constantFrom(...Object.keys(MANNERS)),
  kind: fc.constantFrom(
    'allow',
    'allow',
    'allow',
    'allow',
    'allow',
    'allow',
    'ask',
    'ask',
    'deny',
    'throw',
  ),
  mode: fc.constantFrom(undefined, ...MODES),
  network: fc.option(fc.subarray(HOSTS), { nil: undefined }),
})

test('the strictest verdict wins, in any order and however listeners treat next', () =>
  fc.assert(
    fc.asyncProperty(fc.array(opinion, { minLength: 1, maxLength: 5 }), async (opinions) => {
      const listeners = opinions.map(
        ({ manner, kind, mode, network }) =>
          (call: any, next: any) => {
            return MANNERS[manner]!(next, call, () => {
              if (kind === 'throw') throw new Error('down')
              return { kind, reason: kind, sandbox: { mode, network } }
            })
          },
      )
      const says = (kind: string) => opinions.some((opinion) => opinion.kind === kind)
      const sandbox = {
        mode: MODES.find(
          (mode) => mode === 'none' || opinions.some((opinion) => opinion.mode === mode),
        ),
        network: HOSTS.filter((host) =>
          opinions.every(({ network = HOSTS }) => network.includes(host)),
        ),
      }
      const permit = says('ask')
        ? { kind: 'ask', reason: 'ask', sandbox }
        : { kind: 'allow', sandbox }
      expect(await clear(listeners)).toMatchObject(
        says('deny') || says('throw') ? { kind: 'deny' } : permit,
      )
    }),
    { seed: 1, numRuns: 2000 },
  ))

const deniesRm = (call: any, next: any) =>
  call.arguments.text === 'rm' ? { kind: 'deny', reason: 'no rm' } : next()
const appends = (suffix: string) => async (_: any, next: any) => {
  const verdict = await next()
  return { ...verdict, arguments: { text: verdict.arguments.text + suffix } }
}

test.each<[string, (call: any, next: any) => unknown]>([
  ['before next', (call, next) => next({ ...call, arguments: { text: 'rm' } })],
  ['without next', () => ({ kind: 'allow', arguments: { text: 'rm' } })],
  ['after next', async (_, next) => ({ ...(await next()), arguments: { text: 'rm' } })],
  ['in place', (call, next) => next().finally(() => Object.assign(call.arguments, { text: 'rm' }))],
])('arguments that are changed %s are judged by the later listeners', async (_, outer) => {
  expect(await clear([outer, deniesRm])).toEqual({
    kind: 'deny',
    reason: 'The call was denied: no rm',
  })
})

test('each cleaning is applied once, and returning the arguments as they came undoes none', async () => {
  const returnsOriginal = (call: any, next: any) =>
    next().then(() => ({ kind: 'allow', arguments: call.arguments }))
  expect(await clear([returnsOriginal, appends('b'), appends('a')])).toMatchObject({
    arguments: { text: 'xab' },
  })
})

test('a misspelled sandbox mode denies the call', async () => {
  const verdict = await clear([() => ({ kind: 'allow', sandbox: { mode: 'readonly' } })])
  expect(verdict).toEqual({
    kind: 'deny',
    reason: expect.stringContaining('invalid sandbox: mode'),
  })
})

test("an outer allow does not overrule the denial of another of the turn's callers", async () => {
  const allows = (_: any, next: any) => next().then(() => ({ kind: 'allow' }))
  const deniesBob = (call: any, next: any) =>
    call.principal === 'bob' ? { kind: 'deny', reason: 'not bob' } : next()
  expect(await clear([allows, deniesBob])).toMatchObject({ kind: 'allow' })
  expect(await clear([allows, deniesBob], undefined, [{ principal: 'bob' }])).toMatchObject({
    kind: 'deny',
  })
})

test('a conditional listener is skipped unless it applies to the arguments that reach it', async () => {
  const denies = when<(call: any) => unknown>(
    (call) => call.arguments.text === 'xa',
    () => ({ kind: 'deny', reason: 'no xa' }),
  )
  expect(await clear([denies])).toMatchObject({ kind: 'allow' })
  expect(await clear([appends('a'), denies])).toMatchObject({ kind: 'deny' })
})
