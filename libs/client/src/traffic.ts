/** Pure functions over a stored agent's traffic split. */
import type { AgentSummary } from '@drover/contracts/fleet'
import type { AgentChange, Weights } from '@drover/contracts/stored-agents'

/** The percentage of new sessions that each version gets. It leaves out those that get none. */
export function trafficOf({
  version,
  weights,
}: Pick<AgentSummary, 'version' | 'weights'>): Weights {
  const split = Object.entries(weights ?? { [`${version}`]: 1 }).filter(([, weight]) => weight > 0)
  const total = split.reduce((sum, [, weight]) => sum + weight, 0)
  return Object.fromEntries(split.map(([version, weight]) => [version, (100 * weight) / total]))
}

/** Gives `version` a percentage, and keeps the proportions of the rest. Empty if it would be alone. */
export function withShare(traffic: Weights, version: number, percent: number): Weights {
  const others = Object.entries(trafficOf({ weights: { ...traffic, [version]: 0 } }))
  if (percent >= 100 || others.length === 0) return {}
  const rest = others.map(([other, share]) => [other, (share * (100 - percent)) / 100])
  return { ...Object.fromEntries(rest), [version]: percent }
}

/**
 * The version that a rollback returns to: the latest that had all the traffic, among those older
 * than the newest that has any now. So a version that was only a canary is never returned to.
 */
export function previousVersion(changes: readonly AgentChange[]): number | undefined {
  let [newest, weights, serving]: [number, Weights, number[]] = [0, {}, []]
  const alone: number[] = []
  for (const change of changes) {
    newest = change.version ?? newest
    weights = change.kind === 'delete' ? {} : (change.weights ?? weights)
    const split = Object.keys(weights).filter((version) => weights[version])
    serving = split.length > 0 ? split.map(Number) : [newest]
    if (serving.length === 1) alone.push(...serving)
  }
  return alone.findLast((version) => version < Math.max(...serving))
}
