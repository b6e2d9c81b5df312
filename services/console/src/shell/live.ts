import type { Changes } from '@drover/client'
import { onlineManager } from '@tanstack/react-query'
import { useEffect } from 'react'
import { Store, useStore } from '../ui/store.ts'
import { reader } from './client.ts'
import { applyChanges } from './queries.ts'

const RECONNECT_MS = 1000
const ANYTHING: Changes = { items: [], incomplete: true }

const tabs = new BroadcastChannel('drover.changes')
const visible = new Store(!document.hidden)
document.addEventListener('visibilitychange', () => visible.set(!document.hidden))

// Only the stream says whether Drover can be reached: it may be on this machine.
onlineManager.setEventListener(() => undefined)

function receive(news: Changes | 'offline'): void {
  onlineManager.setOnline(news !== 'offline')
  if (news !== 'offline' && !document.hidden) applyChanges(news)
}
tabs.onmessage = ({ data }) => receive(data)

async function follow(signal: AbortSignal): Promise<void> {
  const share = (news: Changes | 'offline'): void => {
    receive(news)
    tabs.postMessage(news)
  }
  while (!signal.aborted) {
    try {
      for await (const changes of reader.changes({ signal })) share(changes)
    } catch {
      share('offline')
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS))
    }
  }
}

/**
 * Keeps the tab's queries current. A browser has six connections for all its tabs, so one visible
 * tab holds the stream and passes on what it hears. Without TLS there are no locks to choose that
 * tab by, and each visible one has its own stream.
 */
export function useLiveUpdates(): void {
  const isVisible = useVisible()
  useEffect(() => {
    if (!isVisible) return
    const controller = new AbortController()
    const { signal } = controller
    if (isSecureContext)
      navigator.locks.request('drover.changes', { signal }, () => follow(signal)).catch(() => {})
    else void follow(signal)
    return () => controller.abort()
  }, [isVisible])
}

visible.subscribe(() => visible.get() && receive(ANYTHING))

export function useVisible(): boolean {
  return useStore(visible)
}
