import type { Drover } from '@drover/client'
import type { Page } from '@drover/contracts/sessions'
import {
  keepPreviousData,
  type QueryKey,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from '@tanstack/react-query'
import { useMemo } from 'react'
import { toast } from '../ui/toast.tsx'
import { drover, reader } from './client.ts'
import type { Freshness } from './queries.ts'

interface ApiOptions extends Freshness {
  enabled?: boolean
  /** Keeps the last key's data on screen while the next loads, as filters should. */
  keepPrevious?: boolean
}

function queryOptions(queryKey: QueryKey, { enabled, keepPrevious, ...meta }: ApiOptions) {
  return {
    queryKey,
    enabled,
    meta,
    ...(keepPrevious && { placeholderData: keepPreviousData }),
    ...(meta.immutable && { staleTime: 'static' as const }),
  }
}

/** Reads from Drover. `key` must hold everything that `load` depends on. */
export function useApi<Data>(
  key: QueryKey,
  load: (drover: Drover, request: { signal: AbortSignal }) => Promise<Data>,
  options: ApiOptions = {},
): UseQueryResult<Data> {
  return useQuery({
    ...queryOptions(key, options),
    queryFn: ({ signal }) => load(reader, { signal }),
  })
}

/** Reads a list a page at a time. `data` has the items so far. `more` is set until they are all in. */
export function usePages<Item>(
  key: QueryKey,
  load: (
    drover: Drover,
    after: string | undefined,
    request: { signal: AbortSignal },
  ) => Promise<Page<Item, string>>,
  options: ApiOptions = {},
) {
  const query = useInfiniteQuery({
    ...queryOptions(key, options),
    queryFn: ({ pageParam, signal }) => load(reader, pageParam, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
  })
  const { error, failureReason, refetch, isFetching, isPlaceholderData, hasNextPage } = query
  const data = useMemo(() => query.data?.pages.flatMap(({ items }) => items), [query.data])
  const more = hasNextPage ? () => void (isFetching || query.fetchNextPage()) : undefined
  return { data, more, error, failureReason, refetch, isPlaceholderData }
}

/**
 * Changes something in Drover. After it, every tab reads what it shows again. A failure is a toast,
 * unless `inline` says that the view shows `error` itself.
 */
export function useWrite<Input = void, Result = unknown>(
  write: (drover: Drover, input: Input) => Promise<Result>,
  { inline, onSuccess }: { inline?: boolean; onSuccess?(result: Result, input: Input): void } = {},
): UseMutationResult<Result, Error, Input> {
  return useMutation({
    mutationFn: (input: Input) => write(drover, input),
    onSuccess,
    onError: (error) => inline || toast(error),
  })
}
