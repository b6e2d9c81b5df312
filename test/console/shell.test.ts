import { Drover } from '@drover/client'
import type { Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import {
  expectAccessible,
  NARROW,
  screenshots,
  startConsole,
  type WebConsole,
} from '../fixture/console.ts'
import { obey } from '../fixture/model.ts'
import { freePort } from '../fixture/processes.ts'
import { type SignInIssuer, startSignInIssuer } from '../fixture/sign-in-issuer.ts'
import { API_KEY } from '../fixture/stack.ts'

let web: WebConsole
let issuer: SignInIssuer

beforeAll(async () => {
  const port = await freePort()
  issuer = await startSignInIssuer(`http://127.0.0.1:${port}`, {
    Rita: ['read', 'approve', 'all-sessions'],
    Newcomer: [],
  })
  web = await startConsole({ patch: [{ id: 'oidc', config: { issuers: [issuer.config] } }] }, port)
  web.allowed.push(issuer.url)
})
afterEach(() => web.reset())
afterAll(async () => {
  issuer?.stop()
  await web?.stop()
})

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name })
const signedOut = (page: Page) => page.getByRole('heading', { name: 'Sign in to Drover' }).waitFor()
const titles = (page: Page) => page.locator('.row-link').allTextContents()

async function choose(page: Page, menu: string | RegExp, item: string) {
  await button(page, menu).first().click()
  await page.getByRole('menuitem', { name: item }).click()
}

async function signInAs(page: Page, user: string) {
  await button(page, 'Continue with Acme').click()
  await page.getByLabel('User').fill(user)
  await page.keyboard.press('Enter')
}

/** A tenant of its own, with a key and a client. */
async function tenant(name: string) {
  const key = await web.key('kim', ['read', 'run'], name)
  return { key, api: new Api(web.stack.api.url, key) }
}

test('a bad key never replaces a good one, and a revoked one signs every tab out', async () => {
  const { id, key } = await web.stack.api.ok('POST', '/v1/keys', { name: 'kim' })
  const page = await web.open('/sessions', 'stale')
  await page.getByText('The API key is not valid').waitFor()
  await page.getByText('Use an API key').click()
  await expectAccessible(page)
  await screenshots(page, 'sign-in')
  await page.getByLabel('API key').fill(` ${key} `)
  await page.keyboard.press('Enter')
  await page.getByText('No sessions yet', { exact: true }).waitFor()

  const second = await web.openTab(page, '/sessions#key=stale')
  await second.getByText('That link did not sign you in').waitFor()
  await button(second, 'Account: kim').waitFor()
  expect(second.url()).toBe(`${web.url}/sessions`)

  await web.stack.api.ok('DELETE', `/v1/keys/${id}`)
  await Promise.all([signedOut(page), signedOut(second)])
  expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain(key)
})

test('on a shared server, a link with a key signs nobody in unasked', async () => {
  const { key } = await tenant('stranger')
  const page = await web.open('/', null)
  const url = web.url.replace('127.0.0.1', 'drover.localhost')
  web.allowed.push(url)
  const asked: string[] = []
  page.on('dialog', (dialog) =>
    asked.push(dialog.message()) > 1 ? dialog.accept() : dialog.dismiss(),
  )
  await page.goto(`${url}/#key=${key}`)
  await signedOut(page)
  expect(asked).toEqual([expect.stringContaining('in the tenant stranger')])
  await page.goto(`${url}/sessions#key=${key}`)
  await button(page, 'Account: kim').waitFor()
})

test('a reviewer signs in at the issuer, is offered only what they may do, and signs out everywhere', async () => {
  const { api } = await tenant('acme')
  await api.run('Refund order 1042')
  // So short a token is renewed before every request.
  issuer.tokenSeconds = 15
  const page = await web.open('/sessions?agent=default', null)
  await signInAs(page, 'Rita')
  await button(page, 'Account: Rita of Acme').waitFor()
  expect(page.url()).toBe(`${web.url}/sessions?agent=default`)
  await expect.poll(() => titles(page)).toEqual(['Refund order 1042'])
  expect(await page.getByRole('link', { name: /New session|Keys|Credentials|Fleet/ }).count()).toBe(
    0,
  )
  expect(await button(page, 'Session actions').count()).toBe(0)

  const second = await web.openTab(page, '/keys')
  await second.getByText('You do not have access').waitFor()
  await api.run('Another')
  for (const tab of [page, second])
    await tab.getByRole('link', { name: 'Another' }).first().waitFor()
  expect(issuer.renewals).toBeGreaterThan(2)
  expect(issuer.revocations).toBe(0)

  await choose(second, 'Account', 'Sign out')
  await Promise.all([signedOut(page), signedOut(second)])
  await expect.poll(() => issuer.revocations).toBe(1)
})

test('a refusal, a missing permission and a withdrawn sign-in are each explained', async () => {
  issuer.tokenSeconds = 15
  const page = await web.open('/sessions', null)
  await signInAs(page, 'Mallory')
  await page.getByText('That account is locked').waitFor()
  await signInAs(page, 'Newcomer')
  await page.getByText('You do not have the permission "read"').waitFor()
  await signInAs(page, 'Rita')
  await button(page, 'Account: Rita').waitFor()
  await issuer.revokeAll()
  await (await tenant('acme')).api.run('This makes the page read again')
  await page.getByText('Your sign-in has expired').waitFor()
})

test('sessions are found, filtered, renamed and deleted, and a colleague sees it', async () => {
  const { key, api } = await tenant('shop')
  await api.run('Late parcel', { session: 'ticket-77', metadata: { customer: 'acme' } })
  web.stack.model.script = () => ({ status: 400 })
  await api.run('<b>Broken</b>')
  web.stack.model.script = obey
  await api.ok('POST', '/v1/sessions/ticket-77/fork', {})
  await api.run('It was a giraffe', { session: 'ticket-77' })
  const [page, colleague] = await Promise.all([
    web.open('/sessions', key),
    web.open('/sessions/ticket-77', key),
  ])
  const expectTitles = (...expected: string[]) => expect.poll(() => titles(page)).toEqual(expected)
  await expectTitles('Late parcel', 'Fork Late parcel', '<b>Broken</b>')
  await expectAccessible(page)
  await screenshots(page, 'sessions')

  await page.getByLabel('Last turn').selectOption('Failed')
  await expectTitles('<b>Broken</b>')
  await button(page, 'More filters').click()
  await page.getByLabel('Metadata key').fill('customer')
  await page.getByLabel('Metadata value').fill('acme')
  await screenshots(page, 'filters')
  await page.keyboard.press('Enter')
  await page.getByText('No session matches').waitFor()
  expect(page.url()).toBe(`${web.url}/sessions?reason=error&metadata.customer=acme`)
  await page.getByRole('link', { name: 'Clear the filters' }).click()
  await expect
    .poll(async () => (await api.ok('GET', '/v1/sessions?q=giraffe')).items)
    .toHaveLength(1)
  for (const [words, found] of [
    ['giraffe', 'Late parcel'],
    ['Brok', '<b>Broken</b>'],
    ['ket-77', 'Late parcel'],
  ]) {
    await page.getByRole('searchbox').fill(words!)
    await expectTitles(found!)
  }

  await choose(page, 'Session actions', 'Rename')
  await page.getByLabel('Title', { exact: true }).fill('Giraffe')
  await page.keyboard.press('Enter')
  await colleague.getByRole('heading', { name: 'Giraffe' }).waitFor()
  await choose(page, 'Session actions', 'Delete')
  await page.getByRole('alertdialog', { name: 'Delete “Giraffe”?' }).waitFor()
  await expectAccessible(page)
  await button(page, 'Delete').click()
  await page.getByText('No session matches').waitFor()
  await colleague.reload()
  await colleague.getByText('It may have been deleted').waitFor()
})

test('a long list loads as it scrolls, keeps its place, and works by keyboard and on a phone', async () => {
  const { key, api } = await tenant('large')
  await Promise.all(
    Array.from({ length: 130 }, (_, n) => api.ok('POST', '/v1/sessions', { id: `s${n}` })),
  )
  const page = await web.open('/sessions', key)
  await page.setViewportSize(NARROW)
  const frame = page.getByRole('region', { name: 'Table: Sessions' })
  const row = (index: number) => frame.locator(`[data-index="${index}"] a`)
  await row(0).waitFor()
  await expect
    .poll(() => frame.evaluate((element) => element.scrollTo(0, 1e6)).then(() => row(129).count()))
    .toBe(1)
  await row(129).focus()
  await page.keyboard.press('ArrowUp')
  const [top, target] = [
    await frame.evaluate(({ scrollTop }) => scrollTop),
    await row(128).getAttribute('href'),
  ]
  await page.keyboard.press('Enter')
  await expect.poll(() => page.url()).toBe(web.url + target)
  await frame.waitFor({ state: 'detached' })
  await button(page, /^Menu/).click()
  await screenshots(page, 'drawer')
  await page.setViewportSize(NARROW)
  await page.getByRole('dialog').getByRole('link', { name: 'Sessions' }).click()
  await expect.poll(() => frame.evaluate(({ scrollTop }) => scrollTop)).toBe(top)
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(NARROW.width)
})

test('tabs share one stream, show an outage, and catch up after it', async () => {
  const { key, api } = await tenant('tabs')
  web.network.requests.length = 0
  const release = web.network.hold(/^GET \/v1\/sessions/)
  const page = await web.open('/sessions', key)
  await page.getByRole('searchbox').waitFor()
  await page.getByRole('main').getByText('Loading…').waitFor()
  release()
  const second = await web.openTab(page, '/sessions')
  await second.getByText('No sessions yet', { exact: true }).waitFor()
  await api.run('First')
  await expect.poll(() => titles(second)).toEqual(['First'])
  expect(web.network.requests.filter((line) => line.includes('/v1/changes'))).toHaveLength(1)

  const restart = await web.killApi()
  await second.getByText('Drover cannot be reached').waitFor()
  expect(await titles(second)).toEqual(['First'])
  await page.close()
  await restart()
  await api.run('Second')
  await expect.poll(() => titles(second)).toEqual(['Second', 'First'])
  await second.getByText('Drover cannot be reached').waitFor({ state: 'detached' })
})

test("the stream of changes names only the caller's own sessions", async () => {
  const { api } = web.stack
  const changes = new Drover({ url: api.url, key: API_KEY, user: 'ann' }).changes()
  expect((await changes.next()).value).toEqual({ items: [], incomplete: true })
  await (await tenant('foreign')).api.as('ann').run('hello', { session: 'foreign' })
  await api.as('bob').run('hello', { session: 'bob' })
  await api.as('ann').run('hello', { session: 'ann' })
  const seen = new Set<string>()
  for await (const { items } of changes) {
    for (const { session } of items) seen.add(session)
    if (items.some(({ types }) => types.includes('turn/end'))) break
  }
  expect([...seen]).toEqual(['ann'])
})
