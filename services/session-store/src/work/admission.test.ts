import { expect, test } from 'vitest'
import { EMPTY_LEDGER } from '../log/ledger.ts'
import { Admission, Config } from './admission.ts'

/** An admission whose store is a list of waiting sessions, each named by its tenant's letter. */
function admissionOf(
  maxRunning: number,
  waiting: string[],
  countRunning = async (): Promise<any[]> => [],
) {
  const started: string[] = []
  const move = (tenant: string, from: string, to: string) =>
    admission.count({
      before: { ledger: { ...EMPTY_LEDGER, wake: from } },
      after: { info: { tenant }, ledger: { ...EMPTY_LEDGER, wake: to } },
    } as any)
  const persistence = {
    countRunning,
    backlog: async () =>
      new Map(
        Map.groupBy(waiting, String)
          .entries()
          .map(([tenant, { length }]) => [tenant, length]),
      ),
    nextInBacklog: async (tenant, count) =>
      waiting.filter((name) => name === tenant).slice(0, count),
  }
  async function write(tenant: string) {
    started.push(...waiting.splice(waiting.indexOf(tenant), 1))
    move(tenant, 'backlog', 'pending')
  }
  const admission = new Admission(
    { persistence, journal: { write } } as any,
    Config.parse({ maxRunning }),
  )
  return { admission, started, move }
}

test('with fewer places than tenants, they take turns', async () => {
  const { admission, started, move } = admissionOf(1, [...'aaaabbc'])
  for (let turn = 0; turn < 7; turn++) {
    await admission.countBacklog()
    await admission.admit()
    move(started.at(-1)!, 'pending', 'none')
  }
  expect(started.join('')).toBe('abcabaa')
})

test('free places are shared evenly, however long each backlog is', async () => {
  const { admission, started } = admissionOf(6, [...'aaaaaaaaaabbbccc'])
  await admission.countBacklog()
  await admission.admit()
  expect(started.join('')).toBe('aabbcc')
})

test('a turn that starts while the running ones are being counted keeps its place', async () => {
  const stale = Promise.withResolvers<any[]>()
  const { admission, move } = admissionOf(1, [], () => stale.promise)
  const counting = admission.countRunning()
  move('a', 'none', 'pending')
  stale.resolve([])
  await counting
  expect(await admission.enter('b', async (admitted) => admitted)).toBe(false)
})
