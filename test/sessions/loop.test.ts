import { fold } from '@drover/session/state'
import { expect, test } from 'vitest'
import { SEEDS, World } from './world.ts'

test('through cancels, crashes, steers and failures, every request is whole, fits and can be rebuilt, and all work ends', async () => {
  const seen = new Set<string>()
  for (let seed = 1; seed <= SEEDS; seed++) {
    const world = new World(seed)
    await world.run()
    expect(world.faults, `seed ${seed}`).toEqual([])
    const of = (type: string) =>
      world.log.filter((event) => event.type === type).map(({ data }) => data)
    const { turn, inbox, compact, usage } = fold(world.log)
    expect([turn, compact, inbox.filter(({ mode }) => mode !== 'inject')], `seed ${seed}`).toEqual([
      undefined,
      undefined,
      [],
    ])
    expect(
      of('run/finished')
        .map(({ id }) => id)
        .sort(),
    ).toEqual(
      of('inbox/added')
        .flatMap(({ run }) => run ?? [])
        .sort(),
    )
    const charges = ['assistant/message', 'assistant/attempt', 'compaction/summarised'].flatMap(of)
    expect(usage.inputTokens).toBe(
      charges.reduce((sum, charge) => sum + (charge.usage?.inputTokens ?? 0), 0),
    )
    for (const { reason, error } of of('turn/end')) seen.add(error?.code ?? reason)
    for (const { trigger, trim, clip } of of('compaction/applied'))
      seen.add(trigger).add(trim ? 'trim' : clip ? 'clip' : 'summary')
  }
  expect([...seen].sort().join(' ')).toBe(
    'CONTEXT_OVERFLOW MAX_STEPS PROVIDER_ERROR cancelled clip completed overflow pressure request summary trim',
  )
})
