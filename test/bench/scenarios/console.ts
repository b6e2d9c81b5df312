import { launchBrowser } from '../../fixture/browser.ts'
import { until } from '../../fixture/processes.ts'
import { API_KEY } from '../../fixture/stack.ts'
import { type Figure, median } from '../measure.ts'
import { startBenchModel, startDrover } from '../systems.ts'

/** Scrolls a little on each of 200 frames, and gives the 95th percentile of the time between them. */
const SCROLL = (selector: string) => `(async () => {
  const element = document.querySelector('${selector}')
  element.scrollTop = element.scrollHeight
  const frames = []
  for (let last = await new Promise(requestAnimationFrame); frames.length < 200; ) {
    element.scrollTop -= 20
    const now = await new Promise(requestAnimationFrame)
    frames.push(now - last)
    last = now
  }
  return frames.sort((a, b) => a - b)[190]
})()`

/** The time from the start of the navigation to the first frame that has the element. */
const DRAWN = (selector: string) => `(async () => {
  while (!document.querySelector('${selector}')) await new Promise(requestAnimationFrame)
  return performance.now()
})()`

const APPROVALS = 5000
const ASKER = {
  id: 'asker',
  name: 'drover-harness/agent',
  config: { tools: { allow: ['echo'], ask: ['echo'] } },
}

export default async function (): Promise<Figure[]> {
  const model = await startBenchModel()
  const [{ stack, stop }, browser] = await Promise.all([
    startDrover(model.url, { patch: [{ insert: [ASKER] }] }),
    launchBrowser(),
  ])
  try {
    const { api } = stack
    for (let turn = 0; turn < 20; turn++)
      await api.run(`steps=100 turn ${turn}`, { agent: 'echo', session: 'long' })
    const { head } = await api.ok('GET', '/v1/sessions/long')
    for (let started = 0; started < APPROVALS; started += 50)
      await Promise.all(Array.from({ length: 50 }, () => api.start('steps=1', { agent: 'asker' })))
    await until(
      'the approvals',
      async () => (await api.ok('GET', '/v1/inbox/count')).approvals === APPROVALS,
    )
    const page = await browser.newPage()
    await page.goto(`${api.url}/#key=${API_KEY}`)
    await page.getByLabel('Message').waitFor()
    const bytes = await page.evaluate<number>(
      `performance.getEntries().filter(({ name, transferSize }) => transferSize && !/v1|readyz/.test(name)).reduce((sum, entry) => sum + entry.transferSize, 0)`,
    )
    const figures: Figure[] = [
      {
        measure: 'Console: first load, compressed',
        value: bytes / 1000,
        unit: 'KB',
        target: '300 KB',
      },
    ]
    const events = `${head.toLocaleString('en')} events`
    const views = [
      [
        'inbox',
        `${APPROVALS.toLocaleString('en')} approvals`,
        '/inbox',
        '.inbox-row',
        '.inbox-list .scroll',
      ],
      ['chat', events, '/sessions/long', '.turn-end', '.scroll'],
      ['trajectory', events, '/sessions/long/trajectory', '[role=option]', '[role=listbox]'],
    ]
    for (const [view, size, path, drawn, scroller] of views) {
      const opens: number[] = []
      while (opens.length < 5) {
        await page.goto(`${api.url}${path}`, { waitUntil: 'commit' })
        opens.push(await page.evaluate<number>(DRAWN(drawn)))
      }
      figures.push(
        {
          measure: `Console: open the ${view} of ${size}`,
          value: median(opens),
          unit: 'ms',
          target: '1,000 ms',
        },
        {
          measure: `Console: a frame while scrolling the ${view}, p95`,
          value: await page.evaluate<number>(SCROLL(scroller)),
          unit: 'ms',
          target: '17 ms',
        },
      )
    }
    return figures
  } finally {
    await Promise.all([browser.close(), stop(), model.stop()])
  }
}
