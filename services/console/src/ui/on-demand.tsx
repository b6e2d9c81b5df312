import { type ComponentType, type ReactNode, useEffect, useState } from 'react'
import { Failed, Loading } from './states.tsx'

/**
 * A component whose code is fetched when it is first shown. React's `lazy` would hold each level of
 * them back for 300 ms, however soon the code arrives.
 */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined
  return function OnDemand(props): ReactNode {
    const [outcome, setOutcome] = useState<{ error?: Error }>()
    useEffect(() => {
      load().then(
        (module) => {
          Loaded = module.default
          setOutcome({})
        },
        (cause) => setOutcome({ error: new Error('the page could not be fetched', { cause }) }),
      )
    }, [])
    if (Loaded) return <Loaded {...props} />
    // A browser remembers a failed import until the page is loaded again.
    return outcome?.error ? (
      <Failed error={outcome.error} onRetry={() => location.reload()} />
    ) : (
      <Loading />
    )
  }
}
