import type { Changes } from '@drover/client'
import {
  MutationCache,
  notifyManager,
  type Query,
  QueryClient,
  type QueryKey,
} from '@tanstack/react-query'
import { isTransient } from './client.ts'

/** When a query is read again, besides after a write and when its tab or view comes back. */
export interface Freshness {
  /** After an event whose type starts with one of these, such as `turn/end` or `approval/`. */
  on?: readonly string[]
  /** Counts only this session's events. Without `on`, any of them counts. */
  session?: string
  /** For state that has no events. A tab polls one such query every 10 s, so make it one request. */
  poll?: boolean
  /** Never: the data cannot change. */
  immutable?: boolean
}

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: Freshness & Record<string, unknown>
  }
}

const POLL_MS = 10_100
/** However busy the tenant is, a query rests this long between reads, for each page that it has. */
const REST_MS = 500

// By default React hears of a write a task late, and a double click could then make it twice.
notifyManager.setScheduler(queueMicrotask)

const writes = new BroadcastChannel('drover.writes')
writes.onmessage = () => refresh()

export const queries = new QueryClient({
  mutationCache: new MutationCache({
    onSettled() {
      refresh()
      writes.postMessage(null)
    },
  }),
  defaultOptions: {
    queries: {
      retry: (_, error) => isTransient(error),
      retryDelay: (failures) => Math.min(250 * 2 ** failures, POLL_MS),
    },
    mutations: { networkMode: 'always' },
  },
})

const active = (): Query[] =>
  queries
    .getQueryCache()
    .findAll({ type: 'active' })
    .filter(({ meta }) => !meta?.immutable)

const pagesOf = ({ state: { data } }: Query): number =>
  data instanceof Object && 'pageParams' in data ? (data.pageParams as unknown[]).length : 1

const reading = new Set<Query>()
/** The queries to read again, each with the sessions that have changed if those are all known. */
const outdated = new Map<Query, ReadonlySet<string> | undefined>()
const causes = new WeakMap<Query, ReadonlySet<string> | undefined>()

/** Inside a query's `load`: the sessions whose events caused this read, if nothing else did. */
export function changedSessions(queryKey: QueryKey): ReadonlySet<string> | undefined {
  const query = queries.getQueryCache().find({ queryKey })
  return query && causes.get(query)
}

/** Reads a query again. A read that is under way is never cancelled, or a slow one would starve. */
async function reread(query: Query, sessions?: ReadonlySet<string>): Promise<void> {
  const earlier = outdated.has(query) ? outdated.get(query) : new Set<string>()
  outdated.set(query, earlier && sessions?.union(earlier))
  if (reading.has(query)) return
  reading.add(query)
  while (outdated.has(query)) {
    await query.promise?.catch(() => {})
    const changed = query.state.error ? undefined : outdated.get(query)
    outdated.delete(query)
    if (!query.isActive() || document.hidden) break
    causes.set(query, changed)
    await queries.refetchQueries(
      { queryKey: query.queryKey, exact: true },
      { cancelRefetch: false },
    )
    causes.delete(query)
    await new Promise((resolve) => setTimeout(resolve, REST_MS * pagesOf(query)))
  }
  reading.delete(query)
}

function refresh(): void {
  for (const query of active()) void reread(query)
}

export function applyChanges({ items, incomplete }: Changes): void {
  for (const query of active()) {
    const { on, session } = query.meta ?? {}
    const concerns = (item: Changes['items'][number]): boolean =>
      (!session || item.session === session) &&
      (!on || item.types.some((type) => on.some((start) => type.startsWith(start))))
    if (!on && !session) continue
    const sessions = new Set(items.filter(concerns).map((item) => item.session))
    if (incomplete || sessions.size > 0) void reread(query, incomplete ? undefined : sessions)
  }
}

setInterval(() => {
  const readAt = ({ state }: Query): number => Math.max(state.dataUpdatedAt, state.errorUpdatedAt)
  const [oldest] = active()
    .filter((query) => query.meta?.poll && pagesOf(query) === 1)
    .sort((a, b) => readAt(a) - readAt(b))
  if (oldest) void reread(oldest)
}, POLL_MS)
