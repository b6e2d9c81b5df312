import { useEffect, useEffectEvent } from 'react'

/** After the last of these, the query's own polling takes over. */
const DELAYS_MS = [300, 1000, 2000, 4000, 7000]

/**
 * Reads a running rerun again soon after it last changed. No event announces its verdicts, and the
 * usual polling is too slow for someone who waits for them.
 */
export function useProgress(
  query: { data: unknown; refetch(options: { cancelRefetch: boolean }): unknown },
  isRunning: boolean,
): void {
  const refetch = useEffectEvent(() => document.hidden || query.refetch({ cancelRefetch: false }))
  const progress = isRunning && query.data
  useEffect(() => {
    const timers = progress ? DELAYS_MS.map((ms) => setTimeout(refetch, ms)) : []
    return () => timers.forEach(clearTimeout)
  }, [progress])
}
