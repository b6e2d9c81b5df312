import { ApiError } from '@drover/client'
import { onlineManager } from '@tanstack/react-query'
import { CircleAlert, CloudOff, type LucideIcon, SearchX } from 'lucide-react'
import { type ReactNode, useSyncExternalStore } from 'react'
import { Notice } from './badge.tsx'
import { Button } from './button.tsx'
import { explain } from './explain.ts'

export function useOnline(): boolean {
  return useSyncExternalStore(onlineManager.subscribe, () => onlineManager.isOnline())
}

/** Fills the place of content that is not there. `children` say why, and what to do next. */
export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon?: LucideIcon
  title: string
  children?: ReactNode
}): ReactNode {
  return (
    <div className="placeholder">
      {Icon && <Icon />}
      <strong>{title}</strong>
      {children && <div className="stack">{children}</div>}
    </div>
  )
}

export function Loading(): ReactNode {
  return useOnline() ? (
    <div className="placeholder loading" role="status">
      <span className="spinner" />
      <span className="unseen">Loading…</span>
    </div>
  ) : (
    <Empty icon={CloudOff} title="Offline">
      This will load once the connection is back.
    </Empty>
  )
}

/** The error of an action, beside its control. */
export function Failure({ error }: { error: Error }): ReactNode {
  return <Notice tone="danger">{explain(error)}</Notice>
}

/** The error of a load, in the place of its content. */
export function Failed({ error, onRetry }: { error: Error; onRetry?(): unknown }): ReactNode {
  const missing = error instanceof ApiError && error.status === 404
  return (
    <Empty
      icon={missing ? SearchX : CircleAlert}
      title={missing ? 'Not found' : 'This could not be loaded'}
    >
      <p role="alert">{explain(error)}</p>
      {onRetry && !missing && <Button onPress={() => onRetry()}>Try again</Button>}
    </Empty>
  )
}

/** The part of a query's result that `Await` needs. */
interface Loadable<Data> {
  data: Data | undefined
  error?: Error | null
  /** The last error of a load that is being retried. */
  failureReason?: Error | null
  refetch?(): unknown
}

/**
 * Renders a query's data, or its loading, offline or failed state. Data stays on screen through an
 * outage, but not once the server has refused it.
 */
export function Await<Data>({
  of,
  children,
}: {
  of: Loadable<Data>
  children(data: Data): ReactNode
}): ReactNode {
  const online = useOnline()
  const error = of.error ?? (online && of.data === undefined ? of.failureReason : undefined)
  if (error) return <Failed error={error} onRetry={of.refetch} />
  return of.data === undefined ? <Loading /> : children(of.data)
}
