import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from 'playwright-core'
import { startConsole } from '../../fixture/console.ts'
import { importLongLog } from '../../fixture/long-log.ts'
import { play } from '../../fixture/model.ts'
import { until } from '../../fixture/processes.ts'
import { CAREFUL_AGENT, type Stack, TEST_TOOLS } from '../../fixture/stack.ts'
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
  while (!document.querySelector('${selector}')) {
    if (performance.now() > 60000) throw new Error('no ${selector} in: ' + document.body.innerText)
    await new Promise(requestAnimationFrame)
  }
  return performance.now()
})()`

/** Runs one session until it asks for an approval, and copies its rows, which is much faster than running more. */
async function loadApprovals(stack: Stack): Promise<void> {
  const { session } = await stack.api.start(play(['effect', { text: 'pay' }]), { agent: 'careful' })
  await stack.api.event(session, 'approval/asked')
  const [{ columns }] = await stack.query(`
    select string_agg(quote_ident(column_name), ',') as columns from information_schema.columns
    where table_schema = current_schema and table_name = 'sessions' and is_generated = 'NEVER'`)
  await stack.query(`
    create temporary table copies as
    select sessions.*, uid as source from sessions, generate_series(2, ${APPROVALS}) where id = '${session}';
    update copies set uid = overlay(uid::text placing right(gen_random_uuid()::text, 12) from 25)::uuid;
    update copies set id = uid;
    insert into sessions (${columns}) select ${columns} from copies;
    create temporary table logs as select events.*, uid from events join copies on session = source;
    update logs set session = uid;
    alter table logs drop uid;
    insert into events select * from logs`)
  assert.equal((await stack.api.ok('GET', '/v1/inbox/count')).approvals, APPROVALS)
}

/** Returns how many events the long session has. */
async function fill(stack: Stack): Promise<number> {
  await loadSessions(stack, SESSIONS)
  await loadApprovals(stack)
  stack.model.script = ({ results }) =>
    results.length < 9 ? { calls: [{ name: 'echo', arguments: { text: 'ping' } }] } : 'Done.'
  await importLongLog(stack.api, 'long', 136, 200)
  await until(
    'the search index',
    async () =>
      (await stack.query("select from jobs where kind like 'search/%' limit 1")).length === 0,
  )
  await stack.query('analyze sessions, events')
  return (await stack.api.ok('GET', '/v1/sessions/long')).head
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
    patch: [TEST_TOOLS, CAREFUL_AGENT],
  })
  try {
    const events = `${(await fill(web.stack)).toLocaleString('en')} events`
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
