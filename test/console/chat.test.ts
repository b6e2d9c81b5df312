import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { chooseFolder } from '../fixture/browser.ts'
import {
  expectAccessible,
  NARROW,
  screenshots,
  startConsole,
  type WebConsole,
} from '../fixture/console.ts'
import { importLongLog } from '../fixture/long-log.ts'
import { obey, play } from '../fixture/model.ts'
import { type Stack, TEST_TOOLS } from '../fixture/stack.ts'

let web: WebConsole
let stack: Stack
let page: Page

const files = {
  'badge.ts': `export const service = 'api'
    export const inject = ['console']
    export const apply = (ctx) => ctx.console.renderer({ tool: 'echo', module: new URL('./view.js', import.meta.url) })`,
  'view.js':
    'export function render(element, { data }) { element.textContent = "Drawn: " + data.content }',
}
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
)

beforeAll(async () => {
  const agent = 'drover-harness/agent'
  const insert = [
    { id: 'careful', name: agent, config: { tools: { ask: ['effect'] } } },
    { id: 'stranded', name: agent, config: { pool: 'gpu' } },
    { id: 'badge', name: './badge.ts' },
  ]
  const patch = [TEST_TOOLS, { insert }, { id: 'file-routes', config: { uploadMegabytes: 1 } }]
  web = await startConsole({ files, patch, env: { DROVER_POOL: 'default' } })
  stack = web.stack
})
afterEach(() => {
  stack.model.script = obey
  return web.reset()
})
afterAll(() => web?.stop())

const main = (tab = page) => tab.getByRole('main')
const log = (tab = page) => tab.getByRole('region', { name: 'Conversation' })
const see = (text: string | RegExp, tab = page) => main(tab).getByText(text).first().waitFor()
const button = (name: string, tab = page) => tab.getByRole('button', { name, exact: true }).last()
const link = (name: string | RegExp) => main().getByRole('link', { name, exact: true }).last()
const box = (tab = page) => tab.getByRole('textbox', { name: 'Message', exact: true })
const replies = () =>
  log()
    .getByText(/^You said/)
    .allTextContents()
const previewed = (text: string) =>
  page.getByRole('region', { name: 'Preview' }).getByText(text).waitFor()
const unfold = (title: string) => log().locator('summary', { hasText: title }).click()
const file = (name: string, content: string | Buffer) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(content),
})
const read = async (session: string, path: string) =>
  (await stack.api.fetch('GET', `/v1/sessions/${session}/files/${path}`)).text()

async function open(session: string, view = '') {
  page = await web.open(`/sessions/${session}${view}`)
}

async function say(text: string, action = 'Send') {
  await box().fill(text)
  await button(action).click()
  await expect.poll(() => box().inputValue()).toBe('')
}

test('a reply streams, and survives a reload and a killed `api`', async () => {
  const rest = Promise.withResolvers<string>()
  stack.model.script = () => ({ reasoning: 'Hm.', text: 'The **first** half', hold: rest.promise })
  page = await web.open('/')
  await box().fill('Tell me a story')
  await expectAccessible(page)
  await screenshots(page, 'new-session')
  await box().press('Enter')
  await log().locator('strong', { hasText: 'first' }).waitFor()
  await page.reload()
  await see('The first half')

  const restart = await web.killApi()
  await page.getByText('Drover cannot be reached').first().waitFor()
  rest.resolve(' and the second.')
  await restart()
  await see('10 in, 5 out')
  expect(await log().getByText('The first half').allTextContents()).toEqual([
    'The first half and the second.',
  ])
})

test('calls read as what they did, and text is shown as it was written', async () => {
  const markup = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
  const answer = [
    'Totals for R&amp;D &copy; now round once, in `a &amp;&amp; b`:',
    '0. Sum the cents\n1. Round',
    '```ts\nexport const total = (cents: number[]) => sum(cents) / 100 // exact\n```',
    '| Component | Responsibility | Configuration | Observability | Documentation |\n|-|-|-|-|-:|\n| Reconciliation | Authorisation | Environment | Instrumentation | 12 |',
    markup,
    '![chart](http://127.0.0.1:9/leak.png) [click](javascript:window.ran=1)',
  ].join('\n\n')
  const todos = [
    { content: 'Fix the rounding', status: 'completed' },
    { content: 'Run the tests', status: 'in_progress' },
  ]
  const prompt = play(
    ['write', { file_path: 'total.ts', content: 'const rate = 1\nexport const total = 0\n' }],
    ['edit', { file_path: 'total.ts', old_string: 'total = 0', new_string: 'total = rate' }],
    [
      ['read', { file_path: 'total.ts' }],
      ['echo', { text: 'ping' }],
    ],
    ['bash', { command: 'printf "\\033[31m1 failed\\033[0m\\n"; exit 3' }],
    ['effect', { text: '{"order":{"id":7301234567890123457,"paid":true}}' }],
    ['todo_write', { todos }],
  )
  stack.model.script = (request) =>
    request.results.length === 7 ? answer : obey({ ...request, prompt })
  await open((await stack.api.run('Fix the totals')).session)
  await see('Plan: 1 of 2 done · Run the tests')
  expect((await log().locator('summary').allTextContents()).slice(0, 5)).toEqual([
    'Wrote total.ts',
    'Edited total.ts',
    'Read total.ts',
    'Echo ping',
    'Ran printf "\\033[31m1 failed\\033[0m\\n"; exit 3Exit code 3',
  ])
  await screenshots(page, 'chat')

  const reply = log().locator('.markdown')
  expect(await reply.textContent()).toContain('R&D © now round once, in a &amp;&amp; b')
  expect(await reply.textContent()).toContain(markup)
  expect(await reply.locator('ol').getAttribute('start')).toBe('0')
  expect(await reply.locator('img, script, a[href^=javascript]').count()).toBe(0)
  await reply.locator('.hljs-keyword', { hasText: 'export' }).waitFor()
  await page.evaluate('navigator.clipboard.writeText = async (text) => { window.copied = text }; 0')
  await reply.getByRole('button', { name: 'Copy' }).click()
  expect(await page.evaluate('window.copied')).toMatch(/^export const total.*exact$/)

  for (const title of ['Edited', 'Read', 'Echo', 'Ran', 'Effect']) await unfold(title)
  await log().locator('ins', { hasText: 'export const total = rate' }).waitFor()
  await see('Drawn: ping')
  await see(/^1 failed\s*$/)
  await log().getByRole('definition').getByText('7301234567890123457', { exact: true }).waitFor()
  await expectAccessible(page)
  await screenshots(page, 'calls')

  await page.setViewportSize(NARROW)
  const lines = await reply.getByRole('cell', { name: 'Instrumentation' }).evaluate((cell) => {
    const range = cell.ownerDocument.createRange()
    range.selectNodeContents(cell)
    return range.getClientRects().length
  })
  expect(lines).toBe(1)
  expect(await log().evaluate((region) => region.scrollWidth - region.clientWidth)).toBe(0)
})

test('a stop keeps the steer and the queued message, and they can be sent again', async () => {
  const { id, session } = await stack.api.start(play(['effect', { text: 'slow', gate: 'never' }]))
  await open(session)
  await see('Waiting for a tool to finish')
  await say('afterwards', 'Queue')
  await say('go left', 'Steer')
  await see('At the next step')
  await button('Stop').click()
  expect((await stack.api.outcome(id)).reason).toBe('cancelled')
  await see('Stopped.')
  await see('Not delivered')
  expect(await log().locator('[data-unread] .bubble').allTextContents()).toEqual([
    'afterwards',
    'go left',
  ])
  await screenshots(page, 'stopped')

  await button('Send again').dblclick()
  await see('You said: go left')
  await see('Sent again')
  expect(await stack.api.events(session, 'inbox/added')).toHaveLength(4)
})

test('a draft and its attachments are kept until they are sent', async () => {
  const { session } = await stack.api.run('Hello')
  await open(session)
  const picker = main().locator('input[type=file]')
  const attached = () => page.getByRole('list', { name: 'Attachments' }).getByRole('listitem')
  await box().fill('See these')
  await picker.setInputFiles([
    file('notes.txt', Buffer.from('\ufeffcafé\r\n', 'utf16le')),
    file('dot.png', PNG),
    file('data.bin', Buffer.alloc(9)),
  ])
  await see('“data.bin” is not text')
  await attached().locator('img').waitFor()
  await screenshots(page, 'attachments')
  await button('Remove dot.png').click()
  await picker.setInputFiles(file('dot.png', PNG))
  await attached().nth(1).waitFor()
  await link('Workspace').click()
  await see('This folder is empty')
  await page.reload()
  await link('Chat').click()
  await attached().nth(1).waitFor()
  expect(await box().inputValue()).toBe('See these')

  const release = web.network.hold(/^POST .*messages/)
  await box().press('Enter')
  await box().press('Enter')
  await box().fill('See these and more')
  await box().evaluate((element) => {
    const dataTransfer = new DataTransfer()
    dataTransfer.items.add(new File(['late'], 'late.txt'))
    element.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }))
  })
  await attached().nth(2).waitFor()
  release()
  await see('You said: See these')
  await attached().nth(1).waitFor({ state: 'detached' })
  expect(await attached().textContent()).toContain('late.txt')
  expect(await box().inputValue()).toBe('and more')
  const [, sent, ...others] = await stack.api.events(session, 'inbox/added')
  expect(others).toEqual([])
  expect(sent.data.content).toMatchObject([
    { text: 'See these' },
    { text: '<file name="notes.txt">\ncafé\r\n\n</file>' },
    { type: 'image', mediaType: 'image/png' },
  ])
})

test('an edit goes on in a fork, with its image, and a failed turn is retried', async () => {
  const { session } = await stack.api.run('one')
  const image = { type: 'image', mediaType: 'image/png', data: PNG.toString('base64') }
  await stack.api.run([{ type: 'text', text: 'two' }, image], { session })
  await open(session)
  await see('You said: two')
  stack.model.script = () => ({ status: 400, error: { message: 'the provider said no' } })
  await button('Edit and resend').click()
  await page.getByLabel('Edited message').fill('three')
  await button('Resend').click()
  await see('The turn failed.')
  expect(page.url()).not.toContain(session)
  await log().getByRole('img', { name: 'Attached' }).waitFor()
  await screenshots(page, 'failed')

  stack.model.script = obey
  await button('Retry').click()
  await see('You said: three')
  expect(await replies()).toEqual(['You said: one', 'You said: three'])
  expect(await stack.api.events(session, 'turn/start')).toHaveLength(2)

  await log().getByRole('button', { name: 'Fork from here' }).first().click()
  await log().getByText('You said: three').waitFor({ state: 'detached' })
  await see('Forked from')
  expect(await replies()).toEqual(['You said: one'])
})

test('jobs, subagents and sleeps are live, and a stalled turn says what it waits for', async () => {
  const task = play(['effect', { text: 'child', gate: 'child' }])
  const { session } = await stack.api.start(
    play(
      ['bash', { command: 'sleep 600', run_in_background: true }],
      ['subagent', { description: 'Check the logs', prompt: task }],
      ['sleep', { seconds: 3600 }],
    ),
  )
  await open(session)
  await see(/job-1 running/)
  await log().locator('.subagent-activity', { hasText: 'Effect child' }).waitFor()
  await see('Waiting for a subagent')
  await screenshots(page, 'live')
  stack.open('child')
  await see(/Wakes in (59|60) min/)
  await say('wake up', 'Steer')
  await see('You said: wake up')
  await main().getByText('1 job running').click()
  await button('Stop the jobs').click()
  await page.getByRole('alertdialog').getByRole('button', { name: 'Stop' }).click()
  await see('job-1 stopped')
  await link('Open session').click()
  await link('Parent session').waitFor()

  await page.goto(`${web.url}/?agent=stranded`)
  await box().fill('Train it')
  await box().press('Enter')
  await see('Waiting for the pool “gpu” to start')
  await screenshots(page, 'stalled')
  await button('Stop').click()
  await see(/Stopped\.|Not delivered/)
})

test('a call that an approver edited shows what ran', async () => {
  const { session } = await stack.api.start(play(['effect', { text: 'pay 100' }]), {
    agent: 'careful',
  })
  await open(session)
  await see('Needs approval')
  await main()
    .getByRole('button', { name: /^Allow/ })
    .waitFor()
  await screenshots(page, 'approval')
  const { id } = (await stack.api.event(session, 'approval/asked')).data
  await stack.api.ok('POST', `/v1/approvals/${id}`, {
    decision: 'allow',
    arguments: { text: 'pay 10' },
  })
  await see('10 out')
  expect(await log().locator('summary').textContent()).toBe('Effect pay 10Edited')
})

test('a reader follows along and is offered no action, and both see a delete', async () => {
  const { session } = await stack.api.run(play(['write', { file_path: 'a.txt', content: 'a' }]))
  const reader = await web.open(`/sessions/${session}`, await web.key('reader', ['read']))
  await open(session)
  await see('You can read this session', reader)
  await say('Hello there')
  await see('You said: Hello there', reader)
  await reader.getByRole('link', { name: 'Changes' }).waitFor()
  const writes = { name: /Send|Edit|Fork|Upload|Delete/ }
  expect(await main(reader).getByRole('button', writes).count()).toBe(0)
  await reader.goto(`${web.url}/sessions/${session}/workspace?file=a.txt`)
  await button('Download', reader).waitFor()
  expect(await main(reader).getByRole('button', writes).count()).toBe(0)

  await stack.api.ok('DELETE', `/v1/sessions/${session}`)
  await box().fill('Anyone?')
  await box().press('Enter')
  await see('This session was deleted')
  await reader.reload()
  await see('Not found', reader)
})

test('a long session opens at its end, draws only what is in view, and follows new turns', async () => {
  await importLongLog(stack.api, 'long', 200)
  await open('long')
  await log().locator('[data-index="599"]').waitFor()
  expect(await log().locator('[data-index]').count()).toBeLessThan(60)
  await log().press('Home')
  await log().locator('[data-index="0"]').waitFor()
  await say('and now?')
  await see('You said: and now?')
})

test('a folder is uploaded before the first prompt, a replacement is asked for, and each file is reported', async () => {
  const folder = join(stack.dir, 'site')
  mkdirSync(join(folder, 'css'), { recursive: true })
  writeFileSync(join(folder, 'page.html'), '<h1>Hi</h1>')
  writeFileSync(join(folder, 'css', 'main.css'), 'h1 {}')
  page = await web.open('/')
  await box().fill('Restyle the site')
  await chooseFolder(page.getByLabel('Folder to upload'), folder)
  await see('2 uploaded')
  const session = page.url().split('/')[4]!
  expect(await read(session, 'site/css/main.css')).toBe('h1 {}')
  await button('Close the report').click()

  await link('site').click()
  await link(/^page\.html/).click()
  await previewed('<h1>Hi</h1>')
  const picked = [
    file('big.bin', Buffer.alloc(2 ** 20 + 1)),
    file('page.html', 'new'),
    file('z.txt', 'z'),
  ]
  await page.getByLabel('Files to upload', { exact: true }).setInputFiles(picked)
  await button('Upload only the others').click()
  await see('1 failed, 1 skipped, 1 uploaded')
  await see('larger than the 1 MB')
  expect(await read(session, 'site/page.html')).toBe('<h1>Hi</h1>')
  await expectAccessible(page)
  await screenshots(page, 'files')
  await page.getByLabel('Files to upload', { exact: true }).setInputFiles(picked[1]!)
  await button('Replace').click()
  await previewed('new')

  await button('Delete this file').click()
  await button('Delete').click()
  await link(/^page\.html/).waitFor({ state: 'detached' })
  await link('Chat').click()
  expect(await box().inputValue()).toBe('Restyle the site')
})

test('a file follows a running turn, and its diff is read right', async () => {
  const first = "printf -- '-- comment\\nselect 1;\\n' > q.sql"
  const { session } = await stack.api.run(play(['bash', { command: first }]))
  await open(session, '/workspace?file=q.sql')
  await previewed('-- comment')
  const second =
    "printf '++ counter\\nselect 2;\\n' > q.sql; echo hi > résumé.txt; printf '\\0\\1' > x.bin"
  const { id } = await stack.api.start(
    play(['bash', { command: second }], ['effect', { text: 'held', gate: 'diff' }]),
    { session },
  )
  await previewed('select 2;')
  stack.open('diff')
  await stack.api.outcome(id)

  await link('Changes').click()
  await see('Turn 2 changed 3 files')
  await page.getByRole('region', { name: 'Changed files' }).getByText('résumé.txt').waitFor()
  await see('Binary file')
  expect(await main().locator('.diff-line del').allTextContents()).toEqual([
    '-- comment',
    'select 1;',
  ])
  expect(await main().locator('.diff-line ins').allTextContents()).toEqual([
    '++ counter',
    'select 2;',
    'hi',
  ])
  await expectAccessible(page)
  await screenshots(page, 'changes')
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    button('Download the patch').click(),
  ])
  const { patch } = await stack.api.ok('GET', `/v1/sessions/${session}/turns/2/diff`)
  expect(readFileSync(await saved.path(), 'utf8')).toBe(patch)
})
