import { useEffect, useState } from 'react'
import { useParams } from '../shell/router.tsx'

const PAUSE_MS = 150

/**
 * A query parameter that a held key can change many times a second. The address follows once the
 * changes pause, because browsers refuse to change it that often.
 */
export function useQuickParam(name: string): [string | undefined, (value: string) => void] {
  const [params, setParams] = useParams()
  const [pending, setPending] = useState<string>()
  const value = params[name]
  // Anything else that changes the parameter, such as a link, overrules what is pending.
  useEffect(() => setPending(undefined), [value])
  useEffect(() => {
    if (pending === undefined) return
    const timer = setTimeout(() => {
      setParams({ [name]: pending })
      setPending(undefined)
    }, PAUSE_MS)
    return () => clearTimeout(timer)
  }, [name, pending, setParams])
  return [pending ?? value, setPending]
}
