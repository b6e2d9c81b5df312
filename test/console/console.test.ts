import axe from 'axe-core'
import type { Browser, Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchBrowser } from '../fixture/browser.ts'
import { obey, play } from '../fixture/model.ts'
import { API_KEY, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack
let browser: Browser
let page: Page
let url: string
const foreign: string[] = []
const errors: Error[] = []

const files = {
  'badge.ts': `export const service = 'api'
    export const inject = ['console']
    export const apply = (ctx) => ctx.console.renderer({ tool: 'echo', module: new URL('./view.js', import.meta.url) })`,
  'view.js':
    'export function render(element, { data }) { element.textContent = "Drawn: " + data.content }',
}

beforeAll(async () => {
  const insert = [
    {
      id: 'careful',
      name: 'drover-harness/agent',
      config: { tools: { ask: ['effect'], add: ['ask_user_question'] } },
    },
    { id: 'badge', name: './badge.ts' },
  ]
  const processes = [
    ['api'],
    ['session-store', 'agent-loop', 'llm-gateway', 'tool-executor'],
  ] as const
  ;[stack, browser] = await Promise.all([
    startStack({ processes, files, patch: [TEST_TOOLS, { insert }] }),
    launchBrowser(),
  ])
  url = stack.api.url
  page = await browser.newPage()
  page.setDefaultTimeout(60_000)
  page.on(
    'request',
    (request) => request.url().replace('blob:', '').startsWith(url) || foreign.push(request.url()),
  )
  page.on('pageerror', (error) => errors.push(error))
})
afterEach(() => {
  stack.model.script = obey
  expect({ foreign, errors }).toEqual({ foreign: [], errors: [] })
})
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

const main = () => page.getByRole('main')
const see = (text: string | RegExp) => main().getByText(text).first().waitFor()
const press = (name: string) => main().getByRole('button', { name, exact: true }).last().click()
const open = (session: string, view = '') => page.goto(`${url}/sessions/${session}${view}`)

async function say(text: string, button: string) {
  await page.getByLabel('Message').fill(text)
  await press(button)
  await expect.poll(() => page.getByLabel('Message').inputValue()).toBe('')
}

async function expectAccessible() {
  await page.evaluate(axe.source)
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await page.evaluate<axe.AxeResults>(
      'axe.run({ resultTypes: ["violations"], preload: false })',
    )
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    expect(serious.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([])
  }
}

test('a wrong key is refused, and the link signs in and leaves the address bar', async () => {
  await page.goto(url)
  await page.getByLabel('API key').fill('wrong')
  await press('Sign in')
  await see('The API key is not valid')
  await page.goto(`${url}/#key=${API_KEY}`)
  await see('What should the agent do?')
  expect(page.url()).toBe(`${url}/`)
  await expectAccessible()
})

test('a reply streams, and survives a reload and a restart of the API', async () => {
  const rest = Promise.withResolvers<string>()
  stack.model.script = () => ({
    reasoning: 'Let me think.',
    text: 'The **first** half',
    hold: rest.promise,
  })
  await page.getByLabel('Message').fill('Tell me a story')
  await page.keyboard.press('Enter')
  await main().locator('strong', { hasText: 'first' }).waitFor()
  await page.getByRole('navigation', { name: 'Recent sessions' }).getByText('Tell me a story').waitFor()

  await page.reload()
  await see('The first half')

  const { port } = stack.replica('api')
  await stack.replica('api').kill()
  await page.getByText('Drover cannot be reached').waitFor()
  rest.resolve(' and the second.')
  await (await stack.spawn(['api'], { DROVER_PORT: `${port}` })).ready()
  await see('10 in, 5 out')
  expect(await main().getByText('The first half').allTextContents()).toEqual([
    'The first half and the second.',
  ])
  await page.getByText('Drover cannot be reached').waitFor({ state: 'detached' })
})

test('a turn is steered, a message is queued, and a fork goes its own way', async () => {
  const { session } = await stack.api.start(play(['effect', { text: 'steered', gate: 'steered' }]))
  await open(session)
  await see('effect')
  await say('afterwards', 'Queue')
  await say('go left', 'Steer')
  await see('At the next step')
  stack.open('steered')
  await see('You said: afterwards')
  expect(
    await main()
      .getByText(/^You said/)
      .allTextContents(),
  ).toEqual(['You said: go left', 'You said: afterwards'])
  await expectAccessible()

  await main().getByRole('button', { name: 'Fork' }).first().click()
  await see('Forked from')
  expect(
    await main()
      .getByText(/^You said/)
      .allTextContents(),
  ).toEqual(['You said: go left'])
})

test('Stop cancels the turn', async () => {
  const { id, session } = await stack.api.start(
    play(['effect', { text: 'stopped', gate: 'never' }]),
  )
  await open(session)
  await see('effect')
  await press('Stop')
  await see('Stopped.')
  expect((await stack.api.outcome(id)).reason).toBe('cancelled')
})

test('markup from a model stays text, and loads nothing', async () => {
  const markup = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
  stack.model.script = () =>
    `${markup}\n\n![chart](http://127.0.0.1:9/leak.png) [click](javascript:window.ran=1)`
  await open((await stack.api.run(markup)).session)
  await see('Image: chart')
  expect(await main().locator('.markdown').textContent()).toContain(markup)
  expect(await main().locator('img, script, a[href^=javascript]').count()).toBe(0)
  expect(await page.evaluate('window.ran')).toBeUndefined()
  expect((await fetch(url)).headers.get('content-security-policy')).toContain("default-src 'none'")
})

test("cards, a plugin's renderer, and the workspace", async () => {
  const { session } = await stack.api.run(
    play(['write', { file_path: 'notes.txt', content: 'one line\n' }], ['echo', { text: 'ping' }]),
  )
  await open(session)
  await main().locator('summary', { hasText: 'echo' }).click()
  await see('Drawn: ping')
  await main().locator('summary', { hasText: 'write' }).click()
  await see('+one line')

  await open(session, '/workspace?turn=1')
  await see('+one line')
  await main()
    .locator('input[type=file]')
    .setInputFiles({ name: 'page.html', mimeType: 'text/html', buffer: Buffer.from('<h1>Hi</h1>') })
  await page.getByRole('link', { name: /page\.html/ }).click()
  await see('<h1>Hi</h1>')
  await expectAccessible()
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download')])
  expect(download.suggestedFilename()).toBe('page.html')

  await open('nobody')
  await see('There is no session "nobody"')
})
