import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from 'playwright-core'
import { startConsole, type WebConsole } from '../../fixture/console.ts'
import { obey, play } from '../../fixture/model.ts'
import { until } from '../../fixture/processes.ts'
import { CAREFUL_AGENT, TEST_TOOLS } from '../../fixture/stack.ts'
import { type Figure, median } from '../measure.ts'
import { loadSessions } from '../million.ts'

const SESSIONS = 100_000
const APPROVALS = 5000

/** Scrolls the element's list by 2,400 pixels a second for 120 frames, and gives the times between them. */
const SCROLL = (selector: string) => `(async () => {
  const element = document.querySelector('${selector}').closest('.scroll')
  const step = element.scrollTop > 4800 ? -40 : 40
  const frames = []
  for (let last = await new Promise(requestAnimationFrame); frames.length < 120; ) {
    element.scrollTop += step
    const now = await new Promise(requestAnimationFrame)
    frames.push(now - last)
    last = now
  }
  return frames.sort((a, b) => a - b)
})()`

/** The time from the start of the navigation to the first frame that has the element. */
const DRAWN = (selector: string) => `(async () => {
  while (!document.querySelector('${selector}')) await new Promise(requestAnimationFrame)
  return performance.now()
})()`

async function fill({ stack }: WebConsole): Promise<number> {
  const { api } = stack
  await loadSessions(stack, SESSIONS)
  stack.model.script = ({ results }) =>
    results.length < 100 ? { calls: [{ name: 'echo', arguments: { text: 'ping' } }] } : 'Done.'
  for (let turn = 0; turn < 20; turn++) await api.run(`Turn ${turn}`, { session: 'long' })
  stack.model.script = obey
  const ask = play(['effect', { text: 'pay' }])
  for (let started = 0; started < APPROVALS; started += 50)
    await Promise.all(Array.from({ length: 50 }, () => api.start(ask, { agent: 'careful' })))
  await until(
    'the approvals',
    async () => (await api.ok('GET', '/v1/inbox/count')).approvals === APPROVALS,
  )
  await until(
    'the search index',
    async () =>
      (await stack.query("select from jobs where kind like 'search/%' limit 1")).length === 0,
  )
  await stack.query('analyze')
  return (await api.ok('GET', '/v1/sessions/long')).head
}

async function timeView(page: Page, what: string, url: string, drawn: string): Promise<Figure[]> {
  const opens: number[] = []
  while (opens.length < 5) {
    await page.goto(url, { waitUntil: 'commit' })
    opens.push(await page.evaluate<number>(DRAWN(drawn)))
  }
  await sleep(500)
  const frames = await page.evaluate<number[]>(SCROLL(drawn))
  return [
    {
      measure: `Console: open ${what}, median`,
      value: median(opens),
      unit: 'ms',
      target: '1,000 ms',
    },
    { measure: `Console: open ${what}, slowest of 5`, value: Math.max(...opens), unit: 'ms' },
    {
      measure: `Console: a frame while scrolling ${what}, p95`,
      value: frames[114],
      unit: 'ms',
      target: '17 ms',
    },
    {
      measure: `Console: a frame while scrolling ${what}, slowest`,
      value: frames[119],
      unit: 'ms',
    },
  ]
}

export default async function (): Promise<Figure[]> {
  const web = await startConsole({
    patch: [TEST_TOOLS, CAREFUL_AGENT, { id: 'default', config: { maxSteps: 200 } }],
  })
  try {
    const events = `${(await fill(web)).toLocaleString('en')} events`
    const page = await web.open()
    await page.getByLabel('Message').waitFor()
    const figures: Figure[] = []
    for (const [what, path, drawn] of [
      [`the chat of ${events}`, '/sessions/long', '.turn-end'],
      [`the trajectory of ${events}`, '/sessions/long/trajectory', '.trajectory-events code'],
      [`${APPROVALS.toLocaleString('en')} approvals`, '/inbox', '.inbox-row'],
      [`a list among ${SESSIONS.toLocaleString('en')} sessions`, '/sessions', '.row-link'],
      ['a search among them', '/sessions?q=w30&reason=error', '.row-link'],
    ])
      figures.push(...(await timeView(page, what, web.url + path, drawn)))
    return figures
  } finally {
    await web.stop()
  }
}
