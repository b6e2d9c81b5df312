/** Which version a session runs. Every replica computes the same, with nothing to store. */
import type { StoredAgentRef } from '@drover/contracts/agent'
import type { AgentEntry } from '@drover/contracts/stored-agents'

/** The agent that a version extends. */
export function baseOf({ bases, extends: newest }: AgentEntry, version: number): string {
  return bases.findLast(({ from }) => from <= version)?.extends ?? newest
}

/**
 * The version at `draw` on a line from 0 to 1, which the weights divide with the oldest version
 * first. So raising a new version's share moves no session back. Undefined if none has a share.
 */
function pick(shares: [version: number, weight: number][], draw: number): number | undefined {
  let left = draw * shares.reduce((sum, [, weight]) => sum + weight, 0)
  for (const [version, weight] of shares) {
    left -= weight
    if (left < 0) return version
  }
  return shares.at(-1)?.[0]
}

function sharesOf({ weights = {} }: AgentEntry): [number, number][] {
  return Object.entries(weights)
    .filter(([, weight]) => weight > 0)
    .map(([version, weight]) => [Number(version), weight])
}

/** The version that a new session starts on. */
export function firstVersion(entry: AgentEntry, draw: number): number {
  return pick(sharesOf(entry), draw) ?? entry.version
}

/**
 * The version that a session runs now. It stays on the one that it started on while that has a
 * share. It never changes its base, whose setup and plugins it has used.
 */
export function currentVersion(entry: AgentEntry, ref: StoredAgentRef): number {
  if (ref.draw === undefined) return ref.version
  const shares = sharesOf(entry).filter(([version]) => baseOf(entry, version) === ref.extends)
  if (shares.some(([version]) => version === ref.version)) return ref.version
  const next = entry.bases[entry.bases.findLastIndex((run) => run.extends === ref.extends) + 1]
  return pick(shares, ref.draw) ?? (next ? next.from - 1 : entry.version)
}
