import type { Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { dollars } from '../../services/console/src/text/format.ts'
import { Api } from '../fixture/api.ts'
import { expectAccessible, screenshots, startConsole, type WebConsole } from '../fixture/console.ts'
import { obey, play } from '../fixture/model.ts'
import { TEST_TOOLS } from '../fixture/stack.ts'
import { isSummary, strictProvider } from '../sessions/strict-provider.ts'

let web: WebConsole

const AGENTS = {
  careful: { tools: { ask: ['effect', 'parallel_effect', 'bash'] } },
  hasty: { tools: { ask: ['effect'] }, approvals: { expireSeconds: 3600 } },
  'four-eyes': { tools: { ask: ['effect'] }, approvals: { distinctApprover: true } },
  hedged: { fallbacks: ['openai/o3'], params: { temperature: 0.5 } },
  remote: { pool: 'gpu' },
}

beforeAll(async () => {
  const agents = Object.entries(AGENTS).map(([id, config]) => ({
    id,
    name: 'drover-harness/agent',
    config: { maxParallelToolCalls: 200, ...config },
  }))
  web = await startConsole({
    processes: [['api'], ['llm-gateway'], ['session-store', 'agent-loop', 'tool-executor']],
    env: { DROVER_POOL: 'default', DROVER_MODEL: 'strict/128000' },
    patch: [
      TEST_TOOLS,
      { insert: [strictProvider(128_000), ...agents] },
      { id: 'worker', config: { slots: 1 } },
      { id: 'model-retry', config: { firstDelayMs: 100 } },
      { id: 'admission', config: { tenants: { narrow: { running: 1 } } } },
    ],
  })
})
afterEach(() => {
  web.stack.model.script = obey
  return web.reset()
})
afterAll(() => web?.stop())

const see = (page: Page, text: string | RegExp) =>
  page.getByRole('main').getByText(text).first().waitFor()
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })

async function check(page: Page, name: string) {
  await expectAccessible(page)
  await screenshots(page, name)
}

/** A person in a tenant. Each test has its own tenant, and so its own inbox. */
async function person(tenant: string, name: string, scopes = ['read', 'run', 'approve']) {
  const key = await web.key(name, scopes, tenant)
  return { api: new Api(web.stack.api.url, key), open: (path = '/inbox') => web.open(path, key) }
}

async function ask(api: Api, call: any, agent = 'careful') {
  const { id: run, session } = await api.start(play(call), { agent })
  return { run, session, id: (await api.event(session, 'approval/asked')).data.id }
}

const effect = (text: string) => ['effect', { text }]
const waiting = async (api: Api) => (await api.ok('GET', '/v1/inbox')).items.map((i) => i.preview)

/** Points at Allow once it is enabled, and returns a way to click that spot again. */
async function pointAtAllow(page: Page) {
  await button(page, 'Allow').click({ trial: true })
  const { x, y, width, height } = (await button(page, 'Allow').boundingBox())!
  await page.mouse.move(x + width / 2, y + height / 2)
  return () => page.mouse.click(x + width / 2, y + height / 2)
}

describe('the inbox', () => {
  test('never moves a call under the pointer, and keeps each outcome with who and why', async () => {
    const [alice, bob] = await Promise.all([person('desk', 'alice'), person('desk', 'bob')])
    const page = await alice.open()
    await see(page, 'Nothing is waiting')
    const calls = []
    for (const text of ['first', 'second', 'third']) calls.push(await ask(alice.api, effect(text)))
    const last = await ask(alice.api, effect('fourth'), 'hasty')
    await see(page, 'Waiting (4)')

    let click = await pointAtAllow(page)
    await click()
    await click()
    await see(page, 'Allowed by key:alice.')
    await click()

    await page.keyboard.press('n')
    click = await pointAtAllow(page)
    const other = await bob.open(`/inbox?item=${calls[1].id}`)
    await other.getByLabel('Reason').fill('not today')
    await button(other, 'Deny').click()
    await page.bringToFront()
    await see(page, 'Denied by key:bob: not today')
    await click()
    expect(await waiting(alice.api)).toEqual(['third', 'fourth'])

    await page.keyboard.press('n')
    const release = web.network.hold(/^POST \/v1\/approvals/)
    await button(page, 'Deny').click()
    await bob.api.ok('POST', `/v1/approvals/${calls[2].id}`, { decision: 'allow' })
    release()
    await see(page, 'Yours came too late')
    await see(page, 'Allowed by key:bob.')
    await screenshots(page, 'inbox-late')

    await button(page, 'Next').click()
    await see(page, 'expires')
    await web.stack.query('update jobs set due = now() where payload = $1', [`"${last.id}"`])
    await see(page, 'Expired: nobody responded in time.')

    await page.getByRole('link', { name: 'Decisions' }).click()
    await page.getByRole('row', { name: /second.*Denied.*key:bob.*not today/ }).waitFor()
    await check(page, 'decisions')
  })

  test('counts and filters 150 calls, decides by keyboard, and outlasts a killed `api`', async () => {
    const { api, open } = await person('flood', 'alice')
    const calls = Array.from({ length: 150 }, (_, n) => ['parallel_effect', { text: `call ${n}.` }])
    await api.start(play(calls as any), { agent: 'careful' })
    const page = await open()
    await see(page, 'Waiting (150)')
    const tools = page.getByLabel('Tool', { exact: true })
    const listed = (option: string) =>
      tools.getByText(option, { exact: true }).waitFor({ state: 'attached' })
    await listed('parallel_effect (150)')
    const late = await ask(api, effect('late'))
    await listed('effect (1)')
    await api.ok('POST', `/v1/sessions/${late.session}/cancel`)
    await listed('effect (0)')
    expect(web.network.requests.join()).toContain(`/v1/inbox?session=${late.session}`)
    await page.keyboard.press('/')
    await page.keyboard.type('149. CALL')
    await page.keyboard.press('Enter')
    await expect.poll(() => page.locator('.inbox-row').count()).toBe(1)
    await page.getByRole('article').getByText('call 149.', { exact: true }).waitFor()

    const restart = await web.killApi()
    await page.getByText('Drover cannot be reached').waitFor()
    await page.keyboard.press('r')
    await page.keyboard.type('a bad idea')
    await page.keyboard.press('Enter')
    await button(page, 'Deny').click({ trial: true })
    await page.keyboard.press('d')
    await restart()
    await see(page, 'Denied by key:alice: a bad idea')
    await see(page, 'Waiting (149)')
  })

  test('shows all of a long call in context, and an invalid edit leaves it open', async () => {
    const { api, open } = await person('editors', 'alice')
    const command = [...Array.from({ length: 40 }, (_, n) => `echo ${n}`), 'rm \u202efdp'].join(
      '\n',
    )
    web.stack.model.script = ({ results }) =>
      results[0] ?? { text: 'I will tidy up.', calls: [{ name: 'bash', arguments: { command } }] }
    const run = await api.start('Clean the build folder', { agent: 'careful' })
    const page = await open()
    await page.getByRole('link', { name: /^bash echo 0/ }).click()
    const card = page.getByRole('article')
    await card.getByRole('link', { name: 'Clean the build folder' }).waitFor()
    expect(await card.textContent()).toMatch(
      /Agent careful.*I will tidy up\..*echo 39\nrm .*202e/is,
    )
    expect(await card.locator('pre').evaluate((pre) => pre.scrollHeight - pre.clientHeight)).toBe(0)
    await see(page, 'More below')
    await check(page, 'inbox')

    await button(page, 'Edit').click()
    await page.getByLabel('Edit all the arguments as JSON').check()
    await page.getByLabel('Arguments', { exact: true }).fill('{ "command": "true", "timout": 5 }')
    await button(page, 'Allow').click()
    await see(page, 'bash has no argument "timout"')
    await page.getByLabel('Arguments', { exact: true }).fill('{ "command": "true" }')
    await page.getByLabel('Edit all the arguments as JSON').uncheck()
    await page.getByLabel('command').fill('echo "edited"')
    await screenshots(page, 'inbox-edit')
    await button(page, 'Allow').click()
    await see(page, 'Edited and allowed by key:alice.')
    expect((await api.event(run.session, 'tool/result')).data.content).toContain('edited')
  })

  test('offers a reader no decision, the asker no Allow, and a second person no edit', async () => {
    const people = [
      person('pairs', 'reader', ['read']),
      person('pairs', 'al'),
      person('pairs', 'bo'),
    ]
    await ask((await people[1]).api, effect('deploy'), 'four-eyes')
    const offered = people.map(async (signedIn) => {
      const card = (await (await signedIn).open()).getByRole('article')
      await card.waitFor()
      return (await card.locator('footer').innerText()).match(/\b(Edit|Deny|Allow)\b/g)
    })
    expect(await Promise.all(offered)).toEqual([null, ['Deny'], ['Deny', 'Allow']])
  })

  test('sends the answers that the person meant, from inside a chat', async () => {
    const { api, open } = await person('asked', 'alice')
    const options = (...labels: string[]) => labels.map((label) => ({ label }))
    const questions = [
      { question: 'Size?', options: options('Small', 'Large') },
      { question: 'Colours?', options: options('red, dark', 'green'), multi_select: true },
      { question: 'Name?' },
    ]
    const calls = [
      ['ask_user_question', { questions }],
      [effect('one'), effect('two')],
    ]
    const { id, session } = await api.start(play(...(calls as any)), { agent: 'careful' })
    const page = await open(`/sessions/${session}`)
    await page.getByLabel('Large').check()
    await page.getByLabel('In your own words: Size?').fill('if in stock')
    await page.keyboard.press('Enter')
    await page.getByLabel('red, dark').check()
    await page.getByLabel('green').check()
    await see(page, '2 of 3 answered')
    await check(page, 'question')
    await page.getByLabel('In your own words: Name?').fill('Rex')
    await page.keyboard.press('Enter')
    expect((await api.event(session, 'tool/result')).data.content).toBe(
      'Q: Size?\nA: Large\nNote: if in stock\n\nQ: Colours?\nA: "red, dark", "green"\n\nQ: Name?\nA: Rex',
    )

    await see(page, 'Answered by key:alice.')
    await button(page, 'Next (1)').press('Enter')
    const click = await pointAtAllow(page)
    await click()
    await see(page, 'Allowed by key:alice.')
    await button(page, 'Next (1)').waitFor()
    await click()
    expect(await waiting(api)).toEqual(['two'])
    await api.ok('POST', `/v1/sessions/${session}/cancel`)
    await api.outcome(id)
  })
})

describe('the trajectory', () => {
  test("shows each attempt's own request, what was left out, and each kind of wait", async () => {
    const { api, model } = web.stack
    const blocker = await api.start(play(['effect', { text: 'slot', gate: 'slot' }]))
    await api.event(blocker.session, 'tool/start')
    const failures = [429, 401]
    model.script = ({ body, results }) => {
      if (body.model === '128000' && failures.length > 0) return { status: failures.shift() }
      return results[0] ?? { calls: [{ name: 'echo', arguments: { text: 'late' } }] }
    }
    const { id, session } = await api.start('Go', { agent: 'hedged' })
    await api.event(session, 'tool/call')
    web.stack.open('slot')
    await api.outcome(id)

    const page = await web.open(`/sessions/${session}/trajectory?show=request`)
    const span = (name: RegExp) => page.getByRole('button', { name }).first()
    await span(/^Failed attempt: strict\/128000/).dispatchEvent('click')
    await see(page, 'To strict/128000, with 1 message')
    await span(/^Model: openai\/o3/).dispatchEvent('click')
    await see(page, 'To openai/o3, with 1 message')
    await see(page, /temperature.* left out/)
    for (const name of [
      /^Queued/,
      /^Waiting to retry/,
      /^Waiting for a worker: echo/,
      /^Tool: echo/,
    ])
      await span(name).waitFor()
    await check(page, 'trajectory')
  })

  test("shows a summary's request, with its own time and cost", async () => {
    const { api, model } = web.stack
    const { session } = await api.run('A long story. '.repeat(500))
    let overflows = 1
    const error = { code: 'context_length_exceeded', message: 'maximum context length exceeded' }
    model.script = ({ body }) =>
      isSummary(body) ? 'It was a story.' : overflows-- > 0 ? { status: 400, error } : 'Done.'
    await api.run('Go on', { session })
    const { seq } = await api.event(session, 'assistant/attempt')
    const page = await web.open(`/sessions/${session}/trajectory?show=request&seq=${seq}`)
    await see(page, 'To strict/128000, with 3 messages')
    await page
      .getByRole('button', { name: /^Summary: strict\/128000, .*\$/ })
      .dispatchEvent('click')
    await see(page, 'Summarise this transcript.')
  })

  test('finds a failure, goes on past the drawn rows by keyboard, and says when an event is missing', async () => {
    const echoes = Array.from({ length: 60 }, (_, n): any => [
      'echo',
      { text: n === 50 ? n : 'ok' },
    ])
    const { session } = await web.stack.api.run(play(echoes), { agent: 'careful' })
    const page = await web.open(`/sessions/${session}/trajectory?seq=99999`)
    await see(page, 'There is no event 99999')
    await page.getByRole('option', { name: /session\/created/ }).click()
    for (const key of ['PageDown', 'PageDown', 'PageDown', 'ArrowDown'])
      await page.keyboard.press(key)
    await page.getByRole('heading', { name: /^62 · / }).waitFor()
    await page.getByLabel('Show', { exact: true }).selectOption('Failures (1)')
    await see(page, 'INVALID_ARGUMENTS')
    await page.getByLabel('Search events').fill('echo absent')
    await see(page, 'No event matches')
  })
})

test('the fleet has the figures of the usage report, and says what waits and what is gone', async () => {
  const { api } = web.stack
  const narrow = (await person('narrow', 'alice')).api
  await api.run('Hello')
  await api.start('Train', { agent: 'remote' })
  const page = await web.open('/fleet')
  const row = (name: RegExp) =>
    expect
      .poll(async () => {
        await button(page, 'Refresh').click()
        return page.getByRole('row', { name }).count()
      })
      .toBe(1)
  await row(/The pool “gpu” to start/)
  await row(/tool-executor Ready default/)
  const today = new Date().toISOString().slice(0, 10)
  const { turns, usage } = await api.ok('GET', `/v1/usage?tenant=*&from=${today}`)
  const figures = `Cost${dollars(usage.cost)}Turns${turns}Failures`
  await see(page, figures)

  await web.stack.replica('llm-gateway').kill()
  for (const prompt of ['One', 'Two']) await narrow.start(prompt)
  await row(/A model gateway.* 1 /)
  await row(/Admission.* 1 /)
  await see(page, 'No replica is ready for llm-gateway.')
  await check(page, 'fleet')

  await web.stack.replica('session-store').kill()
  await button(page, 'Refresh').click()
  await see(page, 'not known while no session store answers')
  expect(await page.getByRole('row', { name: /session-store/ }).count()).toBe(0)
  await see(page, figures)
})
