import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from 'playwright-core'
import { startConsole, type WebConsole } from '../../fixture/console.ts'
import { obey, play } from '../../fixture/model.ts'
import { CAREFUL_AGENT, TEST_TOOLS } from '../../fixture/stack.ts'
import type { Figure } from '../measure.ts'

const IDLE_SECONDS = 30
const VIEWS = [
  '',
  'inbox',
  'sessions',
  'sessions/waiting',
  'sessions/waiting/trajectory',
  'sessions/waiting/workspace',
  'sessions/coded',
  'sessions/coded/trajectory?show=request',
  'sessions/coded/workspace?turn=1',
  'agents',
  'agents/new',
  'evals',
  'schedules',
  'schedules/new',
  'usage',
  'memories',
  'credentials',
  'keys',
  'fleet',
]

/** It needs the highlighter and two grammars. */
const ANSWER = '**Done** ✓\n\n```ts\nconst total = 0\n```\n\n```sh\nnpm test\n```'

const TRANSFERRED = `performance.getEntries()
  .filter(({ name, transferSize }) => transferSize && !name.includes('/v1/'))
  .reduce((sum, entry) => sum + entry.transferSize, 0)`

/** Opens each view with an empty cache, and then leaves them all alone. */
async function loadAndIdle(web: WebConsole): Promise<Figure[]> {
  const tabs: { page: Page; view: string; bytes: number; requests: number }[] = []
  for (const view of VIEWS) {
    const page = await web.open(`/${view}`)
    await page.getByRole('heading', { level: 1 }).first().waitFor()
    tabs.push({ page, view, bytes: 0, requests: 0 })
  }
  await sleep(3000)
  for (const tab of tabs) tab.page.on('request', () => tab.requests++)
  await sleep(IDLE_SECONDS * 1000)
  for (const tab of tabs) tab.bytes = await tab.page.evaluate<number>(TRANSFERRED)
  const [heaviest] = tabs.toSorted((a, b) => b.bytes - a.bytes)
  const [busiest] = tabs.toSorted((a, b) => b.requests - a.requests)
  return [
    {
      measure: 'Console: first load, compressed',
      value: tabs[0].bytes / 1000,
      unit: 'KB',
      target: '300 KB',
    },
    {
      measure: `Console: first load of the heaviest view, /${heaviest.view}`,
      value: heaviest.bytes / 1000,
      unit: 'KB',
      target: '300 KB',
    },
    {
      measure: `Console: requests of the busiest idle view, /${busiest.view}`,
      value: busiest.requests,
      unit: `in ${IDLE_SECONDS} s`,
      target: `${IDLE_SECONDS / 10}`,
    },
  ]
}

export default async function (): Promise<Figure[]> {
  const web = await startConsole({ patch: [TEST_TOOLS, CAREFUL_AGENT] })
  try {
    const { api } = web.stack
    await api.start(play(['effect', { text: 'pay' }]), { agent: 'careful', session: 'waiting' })
    await api.event('waiting', 'approval/asked')
    const prompt = play(['write', { file_path: 'total.ts', content: 'export const total = 0' }])
    web.stack.model.script = (request) =>
      request.results.length > 0 ? ANSWER : obey({ ...request, prompt })
    await api.run('Write the total', { session: 'coded' })
    return await loadAndIdle(web)
  } finally {
    await web.stop()
  }
}
