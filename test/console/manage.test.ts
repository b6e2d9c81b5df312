import { readFileSync } from 'node:fs'
import type { Locator, Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import { IN_FIREFOX } from '../fixture/browser.ts'
import { expectAccessible, screenshots, startConsole, type WebConsole } from '../fixture/console.ts'
import { obey, play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { strictProvider } from '../sessions/strict-provider.ts'

const MARKUP = '<img src=x onerror=alert(1)>'
const ALL = ['read', 'run', 'agents', 'admin']

let web: WebConsole
beforeAll(async () => {
  const insert = [
    strictProvider(128_000),
    { id: 'aide', name: 'drover-harness/agent', config: { tools: { add: ['memory'] } } },
    {
      id: 'priced',
      name: 'drover-harness/agent',
      config: { model: 'strict/128000', extendable: {} },
    },
    {
      id: 'nightly',
      name: 'drover-harness/schedule',
      config: { cron: '0 3 29 2 *', run: { content: 'Review' } },
    },
  ]
  web = await startConsole({ patch: [{ insert }], env: { DROVER_CREDENTIALS_KEY: 'k'.repeat(32) } })
})
afterEach(() => {
  web.stack.model.script = obey
  return web.reset()
})
afterAll(() => web?.stop())

async function member(name: string, tenant: string, scopes = ALL) {
  return new Api(web.stack.api.url, await web.key(name, scopes, tenant))
}

type Scope = Page | Locator
const role = (scope: Scope, kind: Parameters<Page['getByRole']>[0], name: string) =>
  scope.getByRole(kind, { name, exact: true })
const press = (scope: Scope, name: string) => role(scope, 'button', name).click()
const follow = (page: Page, name: string) => role(page.getByRole('main'), 'link', name).click()
const field = (scope: Scope, label: string) => scope.getByLabel(label, { exact: true })
const row = (page: Page, text: string | RegExp) => page.getByRole('row').filter({ hasText: text })
const dialog = (page: Page) => page.locator('.dialog')

async function choose(page: Page, menu: string, item: string) {
  await press(page, menu)
  await role(page, 'menuitem', item).click()
}

async function submit(page: Page, action: string) {
  await press(dialog(page), action)
  await dialog(page).waitFor({ state: 'detached' })
}

async function inspect(page: Page, name: string) {
  await expectAccessible(page)
  await screenshots(page, name)
}

test('an agent is made, refused, given a share of the traffic, compared and rolled back', async () => {
  const api = await member('ann', 'builders')
  const page = await web.open('/agents', api.key)
  const weights = async () => (await api.ok('GET', '/v1/agents')).items.at(-1).weights
  await row(page, 'priced').waitFor()
  await inspect(page, 'agents')
  await follow(page, 'New agent')
  await field(page, 'Name').fill('support')
  await field(page, 'Base').selectOption('priced')
  await field(page, 'Prompt').fill('You answer questions about orders.\nBe brief.')
  await page.getByText('Tools', { exact: true }).click()
  await field(page, 'Only these tools').fill('read, grepp')
  await press(page, 'Review and publish')
  await press(dialog(page), 'Publish')
  await dialog(page).getByRole('alert').waitFor()
  await submit(page, 'Cancel')
  await page
    .locator('.field', { hasText: 'Only these tools' })
    .getByText('there is no tool "grepp"')
    .waitFor()
  await inspect(page, 'agent-new')
  await field(page, 'Only these tools').fill('read, grep')
  await press(page, 'Review and publish')
  await submit(page, 'Publish')
  await row(page, /v1.*100%/).waitFor()

  await follow(page, 'Edit')
  await field(page, 'Prompt').fill(`You answer questions about orders.\n${MARKUP}`)
  await press(page, 'Review and publish')
  await field(page, 'Traffic for the new version').selectOption('some')
  await screenshots(page, 'agent-publish')
  await submit(page, 'Publish')
  await row(page, /v2.*10%/).waitFor()
  expect(await weights()).toEqual({ 1: 90, 2: 10 })

  await press(page, 'Split traffic')
  await field(page, 'Version 2, in %').fill('50')
  await press(dialog(page), 'Save')
  await page.getByText('The shares add up to 140%').waitFor()
  await screenshots(page, 'agent-split')
  await field(page, 'Version 1, in %').fill('50')
  await api.run('Where is it?', { agent: 'support@2' })
  web.stack.model.script = () => ({ status: 400 })
  await api.run('And now?', { agent: 'support@2' })
  await submit(page, 'Save')
  await row(page, /^v250%250%/).waitFor()
  await inspect(page, 'agent-versions')

  await press(page, 'Roll back')
  await page.getByText('Roll back to version 1?').waitFor()
  await submit(page, 'Roll back')
  expect(await weights()).toEqual({ 1: 100 })
  await follow(page, 'v2')
  await page.locator('ins', { hasText: MARKUP }).waitFor()
  await page.locator('del', { hasText: 'Be brief.' }).waitFor()
  await inspect(page, 'agent-diff')
  await follow(page, 'History')
  await row(page, /Set the traffic to v1 50%, v2 50%.*key:ann/).waitFor()
  await follow(page, 'Versions')
  await choose(page, 'Actions for version 2', 'Try')
  await page.waitForURL('**/?agent=support@2')
})

test("a draft outlasts a reload, a killed `api` and a colleague's version, and loses neither's edit", async () => {
  const [ann, bob] = [await member('ann', 'editors'), await member('bob', 'editors')]
  await ann.ok('PUT', '/v1/agents/support', {
    extends: 'default',
    prompt: 'Old',
    tools: { allow: [] },
  })
  const page = await web.open('/agents/support/edit', ann.key)
  await field(page, 'Prompt').fill('Mine')
  await page.reload()
  await page.getByText('Draft kept in this browser').waitFor()
  await press(page, 'Review and publish')

  const theirs = await web.open('/agents/support/edit', bob.key)
  await field(theirs, 'Description').fill('Theirs')
  await press(theirs, 'Review and publish')
  await submit(theirs, 'Publish')
  await page.bringToFront()
  await press(dialog(page), 'Publish')
  await page.getByText('Someone has just published another version').waitFor()
  await submit(page, 'Cancel')
  await page.getByText('key:bob published version 2 after you began').waitFor()
  await press(page, 'Move my edits onto it')

  await press(page, 'Review and publish')
  const restart = await web.killApi()
  await role(dialog(page), 'button', 'Publish').dblclick()
  await restart()
  await row(page, 'v3').waitFor()
  const { items } = await ann.ok('GET', '/v1/agents/support/versions')
  expect(items.slice(2).map(({ definition }: any) => definition)).toEqual([
    { extends: 'default', description: 'Theirs', prompt: 'Mine', tools: { allow: [] } },
  ])
  expect(await page.getByText('Draft', { exact: true }).count()).toBe(0)
  await choose(page, 'Agent actions', 'Delete')
  await submit(page, 'Delete')
  await row(page, 'priced').waitFor()
  await row(page, 'support').waitFor({ state: 'detached' })
  expect((await ann.send('GET', '/v1/agents/support/versions')).status).toBe(404)
})

test('an eval shows old and new side by side, down to the step', async () => {
  const api = await member('eve', 'evaluators')
  const call = (name: string, args: object) => ({ calls: [{ name, arguments: args }] })
  web.stack.model.script = ({ body, prompt, results }) => {
    const isNew = JSON.stringify(body.messages[0]).includes('Be thorough')
    if (results.length === 0) return call('glob', { pattern: 'orders/*.json' })
    if (isNew && prompt.startsWith('Cancel')) return call('sleep', { seconds: 60 })
    if (!isNew || prompt.startsWith('Hello'))
      return 'I found **no order**.\n\nPlease send its number.'
    return results.length === 1
      ? call('grep', { pattern: '1042' })
      : `I found **no order**.\n\n${MARKUP}`
  }
  await api.ok('PUT', '/v1/agents/support', { extends: 'priced' })
  for (const content of ['Hello', 'Cancel my order', 'Where is order 1042?'])
    await api.run(content, { agent: 'support' })
  await api.ok('PUT', '/v1/agents/support', { extends: 'priced', prompt: 'Be thorough' })

  const page = await web.open('/agents/support', api.key)
  await choose(page, 'Actions for version 2', 'Evaluate')
  await press(page, 'Choose the newest 20')
  await inspect(page, 'eval-new')
  web.network.delayMs = 100
  await role(page, 'button', 'Rerun 3 sessions').dblclick()
  await page.getByText('3 of 3').waitFor()
  web.network.heal()
  expect((await api.ok('GET', '/v1/reruns')).items).toHaveLength(3)
  for (const text of [/Hello.*1 same/, /Cancel.*1 diverged/, /1042.*1 changed/])
    await row(page, text).waitFor()
  await inspect(page, 'eval')

  await follow(page, 'Where is order 1042?')
  const steps = page.locator('.step-pair')
  await steps.nth(2).getByText(MARKUP).waitFor()
  expect(await steps.getByRole('heading').allTextContents()).toEqual([
    'Step 1 Same',
    'Step 2 Differs',
    'Step 3 Differs',
  ])
  await steps.nth(1).locator('summary').click()
  await steps.nth(1).getByText('pattern').waitFor()
  await inspect(page, 'rerun')
  await page.goBack()
  await follow(page, 'Cancel my order')
  await page.getByText('The rerun ended at this call, which was not run').waitFor()
  await screenshots(page, 'rerun-diverged')
})

test('a schedule is previewed, made, run, paused, edited and deleted', async () => {
  const api = await member('sam', 'planners')
  const page = await web.open('/schedules', api.key)
  await page.getByText('No schedules').waitFor()
  await follow(page, 'New schedule')
  await field(page, 'Name').fill('report')
  await field(page, 'Message').fill(`Write the report ${MARKUP}`)
  await field(page, 'Cron expression').fill('0 0 30 2 *')
  await page.getByText('never fires').waitFor()
  await field(page, 'Cron expression').fill('30 9 * * mon')
  await field(page, 'Time zone').selectOption('Asia/Tokyo')
  await page.getByText('At 09:30, only on Monday (Asia/Tokyo)').waitFor()
  await page.reload()
  await page
    .getByRole('listitem')
    .filter({ hasText: /Mon.*09:30 GMT\+9/ })
    .nth(4)
    .waitFor()
  await inspect(page, 'schedule-new')
  await press(page, 'Save')
  await press(page, 'Pause')
  await page.getByText('None while it is paused').waitFor()

  const run = { content: 'Write the report', metadata: { team: 'ops' } }
  await api.ok('PUT', '/v1/schedules/report', { cron: '@daily', paused: true, run })
  await choose(page, 'Schedule actions', 'Edit')
  await field(page, 'When').selectOption('every')
  await field(page, 'Unit').selectOption('second')
  await press(page, 'Save')
  await page.getByText('Past runs').waitFor()
  expect(await api.ok('GET', '/v1/schedules/report')).toMatchObject({
    everySeconds: 1,
    paused: true,
    run,
  })
  await press(page, 'Resume')
  await until(
    'a run',
    async () => (await api.ok('GET', '/v1/schedules/report/runs')).items.at(-1)?.reason,
  )
  await screenshots(page, 'schedule-active')
  await press(page, 'Pause')
  await role(page, 'region', 'Past runs').getByText('Completed').first().waitFor()
  await inspect(page, 'schedule')
  await follow(page, 'Schedules')
  await row(page, /report.*Every second.*Paused/).waitFor()
  await inspect(page, 'schedules')
  await follow(page, 'report')
  await choose(page, 'Schedule actions', 'Delete')
  await submit(page, 'Delete')
  await page.getByText('No schedules').waitFor()
})

test('usage has the figures of the report, by any grouping, with its state in the address', async () => {
  await web.stack.query(`
    insert into usage_totals
    select 'acme', current_date - ago, agent, version, model, 'default', turns, turns / 40 * (ago % 4), 3 * turns,
      turns, turns * (2000 * version + ago * 37 % 900), 61000, 9000 * turns, 400 * turns, 0, 0, 0, turns * 0.011 * version, false, false
    from generate_series(1, 90) ago,
      (values ('support', 1, 'openai/gpt-5-mini', 900), ('support', 2, 'openai/gpt-5', 200), ('triage', 1, 'openai/gpt-5-mini', 500),
        ('billing', 1, 'anthropic/claude', 90), ('search', 1, 'anthropic/claude', 60), ('digest', 1, 'openai/gpt-5', 30), ('tutor', 1, 'openai/gpt-5', 9)
      ) agents (agent, version, model, size),
      lateral (select size * (6 + ago * 5 % 7) / 9 as turns) day`)
  const report = (query: string) => web.stack.api.ok('GET', `/v1/usage?tenant=acme&${query}`)
  const figuresOf = ({ usage, turns, failures }: any) => [
    `$${usage.cost.toFixed(2)}`,
    turns.toLocaleString('en'),
    failures.toLocaleString('en'),
  ]
  const cellsOf = async (text: string) => {
    await row(page, text).waitFor()
    return (await row(page, text).getByRole('cell').allTextContents()).slice(1, 4)
  }
  const page = await web.open('/usage')
  await field(page, 'Group by').selectOption('tenant')
  await follow(page, 'acme')
  await page.getByText('1 more in the table').waitFor()
  const total = await report('groupBy=agent')
  expect((await page.locator('h2 strong').allTextContents()).slice(0, 3)).toEqual(figuresOf(total))
  await inspect(page, 'usage')

  await follow(page, 'support')
  await page.reload()
  const { items } = await report('agent=support&groupBy=version')
  expect(await cellsOf('support@2')).toEqual(figuresOf(items[1]))
  const chart = role(page, 'slider', 'Turns by day')
  await chart.press('ArrowLeft')
  await chart.press('ArrowLeft')
  await page.locator('.chart-readout').waitFor()
  expect(await chart.getAttribute('aria-valuetext')).toMatch(/support@1: \d+, support@2: [1-9]\d+$/)
  await screenshots(page, 'usage-versions')
  await field(page, 'Group by').selectOption('model')
  expect(await cellsOf('gpt-5-mini')).toEqual(figuresOf(items[0]))
  await field(page, 'A row for each day').check()
  const [latest] = (await report('agent=support&groupBy=day,model')).items.slice(-1)
  expect(await cellsOf(`${latest.day} ${latest.model}`)).toEqual(figuresOf(latest))
  if (!IN_FIREFOX) {
    const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'CSV')])
    expect(readFileSync(await file.path(), 'utf8')).toMatch(/^day,model,/)
  }
  await field(page, 'Period').selectOption('custom')
  await field(page, 'First day').fill('2999-01-01')
  await page.getByText('Choose other days').waitFor()
})

test("a cap shows what is spent, and a tenant cannot change the operator's", async () => {
  const api = await member('cat', 'capped')
  await web.stack.api.ok('PUT', '/v1/caps/plan?tenant=capped', {
    period: 'month',
    cost: 500,
    tokens: 1e9,
  })
  await api.run('Hello', { agent: 'priced' })
  const page = await web.open('/usage/caps', api.key)
  await press(page, 'New cap')
  await field(page, 'Name').fill('plan')
  await field(dialog(page), 'Tokens').fill('1')
  await press(page, 'Save')
  await page.getByText('The name "plan" is taken').waitFor()
  await screenshots(page, 'cap-new')
  await field(page, 'Name').fill('tight')
  await submit(page, 'Save')
  await page.getByText('Used up').waitFor()
  expect((await api.run('Again')).error.code).toBe('CAP_REACHED')
  expect(await role(page, 'button', 'Actions for plan').count()).toBe(0)
  await inspect(page, 'caps')
  await choose(page, 'Actions for tight', 'Delete')
  await submit(page, 'Delete')
  expect((await api.ok('GET', '/v1/caps')).items).toMatchObject([{ id: 'plan' }])
})

test('a key is shown once and revoked, and credentials and notes are stored and erased', async () => {
  const api = await member('kim', 'keepers', ['read', 'run', 'admin'])
  const page = await web.open('/keys', api.key)
  await press(page, 'New key')
  await field(page, 'Name').fill('billing')
  expect(await dialog(page).getByRole('checkbox').count()).toBe(3)
  await screenshots(page, 'key-new')
  await press(page, 'Create')
  const made = new Api(api.url, await field(page, 'Secret').inputValue())
  expect((await made.ok('GET', '/v1/me')).principal).toBe('key:billing')
  await screenshots(page, 'key-made')
  await submit(page, 'Done')
  await row(page, 'billing').waitFor()
  await inspect(page, 'keys')
  await press(page, 'Revoke billing')
  await submit(page, 'Revoke')
  expect((await made.send('GET', '/v1/me')).status).toBe(401)

  await role(page, 'link', 'Credentials').click()
  await press(page, 'New credential')
  await field(page, 'Name').fill('tracker')
  await field(page, 'End user').fill('alice')
  await field(page, 'Kind').selectOption('oauth')
  await screenshots(page, 'credential-new')
  await field(page, 'Kind').selectOption('secret')
  await field(page, 'Secret').fill('a-secret-token')
  await submit(page, 'Save')
  await row(page, /tracker.*user:alice/).waitFor()
  await inspect(page, 'credentials')
  expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain('a-secret-token')
  await choose(page, 'Actions for tracker', 'Delete')
  await submit(page, 'Delete')
  await page.getByText('No credentials').waitFor()

  const note = (name: string, text: string): [string, object] => [
    'memory',
    { action: 'write', name, text },
  ]
  await api
    .as('alice')
    .run(play([note('Delivery', 'Lives in München.\nPrefers mornings.'), note('Markup', MARKUP)]), {
      agent: 'aide',
    })
  await role(page, 'link', 'Memories').click()
  await page.getByText(MARKUP).waitFor()
  await inspect(page, 'memories')
  await field(page, 'Search notes').fill('munchen')
  await page.getByText(MARKUP).waitFor({ state: 'detached' })
  await press(page, 'Erase Delivery')
  await submit(page, 'Erase')
  await page.getByText('No note matches').waitFor()
  expect((await api.ok('GET', '/v1/memories')).items).toMatchObject([{ name: 'Markup' }])
})

test('a reader is offered nothing that changes, and nobody a change to a declared schedule', async () => {
  const api = await member('ann', 'readers')
  await api.ok('PUT', '/v1/agents/support', { extends: 'default' })
  await api.ok('PUT', '/v1/schedules/report', { cron: '0 0 29 2 *', run: { content: 'Report' } })
  await api.ok('PUT', '/v1/caps/plan', { period: 'day', cost: 1 })
  const controls = (page: Page) =>
    page.locator('main :is(button, a.button:not(.quiet)):visible').allTextContents()
  const page = await web.open('/agents/support/edit', await web.key('rob', ['read'], 'readers'))
  await row(page, 'v1').waitFor()
  expect(await controls(page)).toEqual([])
  for (const [path, text] of Object.entries({
    '/agents': 'support',
    '/evals/new': 'No reruns',
    '/schedules/report/edit': 'It has not run yet',
    '/usage/caps': 'The whole tenant',
  })) {
    await page.goto(web.url + path)
    await page.getByRole('main').getByText(text).waitFor()
    expect(await controls(page), path).toEqual([])
  }
  const operator = await web.open('/schedules/nightly')
  await operator.getByText('The operator sets this schedule').waitFor()
  expect(await controls(operator)).toEqual([])
})
