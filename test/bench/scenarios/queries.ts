import type { Api } from '../../fixture/api.ts'
import { APART, startStack } from '../../fixture/stack.ts'
import { type Figure, median } from '../measure.ts'
import { loadSessions } from '../million.ts'

const SESSIONS = 1_000_000
const REPEATS = 7

const daysAgo = (days: number) =>
  new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10)

/** `c1`, `u1`, `w1` and `agent1` are the most common values, and higher numbers are rarer. */
const FILTERS = [
  '',
  'metadata.plan=free',
  'metadata.customer=c1',
  'metadata.customer=c300',
  'metadata.customer=c15000',
  'metadata.customer=none',
  'metadata.customer=c300&metadata.plan=pro',
  'reason=completed',
  'reason=error',
  'reason=blocked',
  'owner=u1',
  'owner=u9000',
  'agent=agent1',
  'agent=rare',
  `from=${daysAgo(300)}&to=${daysAgo(300)}`,
  `metadata.customer=c1&reason=error&from=${daysAgo(1)}&to=${daysAgo(1)}`,
  `metadata.plan=free&to=${daysAgo(300)}`,
  'metadata.customer=c1&reason=error',
  'metadata.customer=c300&reason=error',
  'metadata.plan=free&reason=blocked',
  'owner=u1&reason=error',
  'state=waiting',
  'owner=u1&metadata.customer=c300',
].map((query) => `/v1/sessions?${query}`)

const SEARCHES = [
  'q=w1',
  'q=w30',
  'q=w500',
  'q=w40000',
  'q=order96',
  'q=absent',
  'q=retired',
  'q=退款',
  'q=w1 w2 w3',
  'q=w60 w70',
  'q=w20 w30 w40 w50',
  'q=w1 order96',
  'q=w500&owner=u1',
  'q=w1&owner=u9000',
  'q=w100&reason=error',
  'q=w100&metadata.customer=c5',
  `q=w30&to=${daysAgo(300)}`,
].map((query) => `/v1/sessions?${query}`)

const REPORTS = [
  '',
  'groupBy=model',
  'groupBy=version&agent=agent1',
  'groupBy=day,agent,version,model',
  'groupBy=owner',
  'groupBy=owner,day',
  `groupBy=owner&from=${daysAgo(1)}&to=${daysAgo(1)}`,
  'groupBy=owner&agent=rare',
  'owner=u1',
  'owner=u9000',
  'groupBy=tenant',
  'groupBy=tenant,day',
  'groupBy=tenant,owner',
  'groupBy=day,agent&format=csv',
  `groupBy=agent&from=${daysAgo(365)}`,
  `groupBy=owner&from=${daysAgo(365)}`,
  `groupBy=tenant&from=${daysAgo(365)}`,
].map((query) => `/v1/usage?${query}`)

/** The median time of each request, from sending it to having the whole reply. */
export async function timeQueries(api: Api): Promise<Figure[]> {
  const figures: Figure[] = []
  for (const path of [...FILTERS, ...SEARCHES, ...REPORTS]) {
    const times: number[] = []
    let body = ''
    while (times.length < REPEATS) {
      const start = performance.now()
      const response = await api.fetch('GET', path)
      body = await response.text()
      times.push(performance.now() - start)
      if (!response.ok) throw new Error(`${path}: ${body}`)
    }
    const items = path.includes('csv') ? body.split('\n').length - 2 : JSON.parse(body).items.length
    const target = SEARCHES.includes(path) ? '≤ 200' : '≤ 50'
    figures.push({ measure: `${path} (${items} items)`, value: median(times), unit: 'ms', target })
  }
  return figures
}

/** Filters, searches and usage reports among a million sessions. */
export default async function (): Promise<Figure[]> {
  const stack = await startStack({ processes: APART })
  try {
    await loadSessions(stack, SESSIONS)
    return await timeQueries(stack.api)
  } finally {
    await stack.stop()
  }
}
