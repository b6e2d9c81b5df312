const MAX_TICKS = 4

/** Round values from 0 that reach `max`, for an axis. They are at least `least` apart. */
export function ticksFor(max: number, least: number): number[] {
  const rough = Math.max(max / MAX_TICKS, least)
  const magnitude = 10 ** Math.floor(Math.log10(rough))
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10)
  return Array.from({ length: Math.max(1, Math.ceil(max / step)) + 1 }, (_, at) => at * step)
}
