import { ApiError } from '@drover/client'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'

export { useSigned } from './signed.ts'

export interface Loaded<Value> {
  value?: Value
  error?: Error
}

/**
 * Loads a value when `key` changes, and every `everyMs` if set. A failed reload keeps the last
 * value.
 */
export function useLoad<Value>(
  key: string,
  load: (signal: AbortSignal) => Promise<Value>,
  everyMs?: number,
): Loaded<Value> {
  const [state, setState] = useState<Loaded<Value> & { key?: string }>({})
  const run = useEffectEvent(load)
  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    let timer: number | undefined
    const round = async (): Promise<void> => {
      try {
        const value = await run(signal)
        if (!signal.aborted) setState({ key, value })
      } catch (error) {
        if (!signal.aborted)
          setState((last) => ({
            key,
            value: last.key === key ? last.value : undefined,
            error: error as Error,
          }))
      }
      if (everyMs && !signal.aborted) timer = setTimeout(round, everyMs)
    }
    void round()
    return () => {
      controller.abort()
      clearTimeout(timer)
    }
  }, [key, everyMs])
  return state.key === key ? state : {}
}

/** An action that the user triggers. It runs one at a time, and its error is shown. */
export function useAction(): {
  busy: boolean
  failure: ReactNode
  act(action: () => Promise<unknown>): Promise<void>
} {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false })
  return {
    busy: state.busy,
    failure: state.error && <Failure error={state.error} />,
    async act(action) {
      if (state.busy) return
      setState({ busy: true })
      setState(
        await action().then(
          () => ({ busy: false }),
          (error: Error) => ({ busy: false, error }),
        ),
      )
    },
  }
}

export function Failure({ error }: { error: Error }): ReactNode {
  return (
    <p role="alert" className="failure">
      {error.message.replace(/^./, (first) => first.toUpperCase())}{' '}
      {error instanceof ApiError && <code>{error.code}</code>}
    </p>
  )
}

/** Shows a loading state or the error until there is a value to render. */
export function Await<Value>({
  of: { value, error },
  children,
}: {
  of: Loaded<Value>
  children(value: Value): ReactNode
}): ReactNode {
  if (value === undefined)
    return error ? <Failure error={error} /> : <p className="empty">Loading…</p>
  return (
    <>
      {error && <Failure error={error} />}
      {children(value)}
    </>
  )
}
