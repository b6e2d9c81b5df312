import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { parse } from 'yaml'
import { launchBrowser } from '../fixture/browser.ts'
import { restartApi } from '../fixture/interruptions.ts'
import type { Process } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

const EXAMPLE = join(import.meta.dirname, '../../examples/support-app')

let stack: Stack
let app: Process
let browser: Browser
let url: string

beforeAll(async () => {
  const patch = readFileSync(join(EXAMPLE, 'cordis.patch.yml'), 'utf8')
  ;[stack, browser] = await Promise.all([
    startStack({
      patch: parse(patch.replaceAll('./', `${EXAMPLE}/`)),
      processes: [['api'], ['session-store', 'agent-loop', 'llm-gateway', 'tool-executor']],
    }),
    launchBrowser(),
  ])
  Object.assign(stack.env, { DROVER_URL: stack.api.url, PORT: '0' })
  app = stack.example('support-app/server.ts')
  await app.until('the app to listen', () => app.output.includes('Open '))
  url = /Open (\S+)/.exec(app.output)![1]!
})
afterAll(() => Promise.all([app?.kill(), browser?.close(), stack?.stop()]))

async function signIn(name: string) {
  const page = await browser.newPage({ timezoneId: 'Europe/Oslo' })
  page.setDefaultTimeout(60_000)
  await page.goto(url)
  await page.getByRole('button', { name }).click()
  return page
}

async function say(page: Page, text: string) {
  await page.getByLabel('Message').fill(text)
  await page.getByRole('button', { name: 'Send' }).click()
}

/** Waits until the chat is at rest, and shows exactly these messages. */
const shows = (page: Page, ...messages: unknown[]) =>
  expect.poll(() => page.locator('[aria-busy=false] article').allTextContents()).toEqual(messages)

test("a customer's refund uses a tool in the browser and an approval, across a reload", async () => {
  const steps = [
    { calls: ['list_orders', 'local_time'].map((name) => ({ name, arguments: {} })) },
    { calls: [{ name: 'refund_order', arguments: { order: 'A-1042' } }] },
  ]
  stack.model.script = ({ results }) => steps.shift() ?? results.join(' ')
  const alice = await signIn('Alice')
  await say(alice, 'Refund my tent')
  await alice.getByText('Refund order A-1042?').waitFor()
  await Promise.all([alice.waitForResponse(/stream$/), alice.reload()])
  await shows(alice, 'Refund my tent', expect.stringContaining('Approve'))
  await alice.getByRole('button', { name: 'Approve' }).click()
  await shows(alice, 'Refund my tent', expect.stringMatching(/tent.*Europe\/Oslo.*Refunded \$249/))

  steps.push({ calls: [{ name: 'list_orders', arguments: {} }] })
  await alice.getByRole('button', { name: 'Bob' }).click()
  await alice.getByRole('button', { name: 'Bob', pressed: true }).waitFor()
  await say(alice, 'My orders?')
  await shows(alice, 'My orders?', expect.stringMatching(/^[^$]*Rain jacket[^$]*\$120[^$]*$/))
})

test('after a reload and then kill -9 of api in mid-reply, the answer is shown once', async () => {
  const rest = Promise.withResolvers<string>()
  stack.model.script = ({ response }) => {
    // A reader that has missed some text finds that out from the next delta, so deltas keep coming.
    const chunk = { choices: [{ index: 0, delta: { reasoning_content: '.' } }] }
    const thinking = setInterval(() => response.write(`data: ${JSON.stringify(chunk)}\n\n`), 100)
    response.on('close', () => clearInterval(thinking))
    return { text: 'It ships', hold: rest.promise.finally(() => clearInterval(thinking)) }
  }
  const before = stack.model.requests.length
  const page = await signIn('Bob')
  const halfAnswer = page.locator('[aria-busy=true] article', { hasText: /^It ships$/ })
  await say(page, 'When?')
  await halfAnswer.waitFor()
  await page.reload()
  await halfAnswer.waitFor()

  await restartApi(stack, () => page.getByText('Reconnecting').waitFor())
  await page.getByText('Reconnecting').waitFor({ state: 'hidden' })
  rest.resolve(' on Monday.')
  await shows(page, 'When?', 'It ships on Monday.')
  expect(stack.model.requests).toHaveLength(before + 1)
})
