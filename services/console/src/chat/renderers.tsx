import type { SessionEvent } from '@drover/contracts/events'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { useApi } from '../shell/api.ts'

interface Module {
  render(element: HTMLElement, event: SessionEvent): void
}

/** Shows an event with a plugin's renderer. If there is none, or it fails, shows `children`. */
export function Rendered({
  event,
  tool,
  children,
}: {
  event: SessionEvent
  tool?: string
  children: ReactNode
}): ReactNode {
  const renderers = useApi(['renderers'], (drover, request) => drover.renderers(request), {
    immutable: true,
  })
  const url = renderers.data?.findLast((renderer) =>
    tool ? renderer.tool === tool : renderer.event === event.type,
  )?.url
  const element = useRef<HTMLDivElement>(null)
  const [failed, setFailed] = useState(false)
  useEffect(() => {
    const target = element.current
    if (!url || !target) return
    import(/* @vite-ignore */ url)
      .then((module: Module) => {
        target.replaceChildren()
        return module.render(target, event)
      })
      .catch((error: unknown) => {
        reportError(error)
        setFailed(true)
      })
  }, [url, event])
  return url && !failed ? <div ref={element} className="rendered" /> : children
}
