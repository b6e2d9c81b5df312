import type { TenantUsage } from '@drover/client'
import type { UsageQuery } from '@drover/contracts/usage'
import type { UseQueryResult } from '@tanstack/react-query'
import { useApi } from '../shell/api.ts'
import { queries } from '../shell/queries.ts'

export type ReportQuery = Omit<UsageQuery, 'format' | 'after' | 'limit'>

const PAGE_ITEMS = 10_000

/** A report with the items of all its pages. It is polled only if that takes one request. */
export function useReport(query: ReportQuery): UseQueryResult<TenantUsage> {
  const key = ['usage', query]
  const size = queries.getQueryData<TenantUsage>(key)?.items.length ?? 0
  return useApi(
    key,
    async (drover, request) => {
      const read = (after?: string) => drover.usage({ ...query, after, limit: PAGE_ITEMS }, request)
      const report = await read()
      while (report.next) {
        const { items, next } = await read(report.next)
        Object.assign(report, { items: report.items.concat(items), next })
      }
      return report
    },
    { poll: size <= PAGE_ITEMS },
  )
}
