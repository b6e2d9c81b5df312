import * as fc from 'fast-check'

/** Choices that are the same for the same seed. */
export function randomFrom(seed: number) {
  const [numbers] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 })
  const below = (limit: number): number => numbers!.next().value % limit
  const pick = <T>(...options: T[]): T => options[below(options.length)]!
  /** Mostly short, sometimes as long as `most`, and never only ASCII. */
  const text = (most: number): string => pick('word ', 'é語😀 ', 'x\0"\n\ud800').repeat(1 + below(Math.ceil(pick(20, 20, 400, most / 8, most) / 5)))
  return { below, pick, text }
}
