import { hash } from 'node:crypto'

/** Choices that are the same for the same seed. */
export function randomFrom(seed: number) {
  let count = 0
  const below = (limit: number): number =>
    hash('md5', `${seed} ${count++}`, 'buffer').readUInt32BE() % limit
  const pick = <T>(...options: T[]): T => options[below(options.length)]!
  /** Mostly short, sometimes as long as `most`, and never only ASCII. */
  const text = (most: number): string =>
    pick('word ', 'é語😀 ', 'x\0"\n\ud800').repeat(
      1 + below(Math.ceil(pick(20, 20, 400, most / 8, most) / 5)),
    )
  return { below, pick, text }
}
