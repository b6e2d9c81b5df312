import { afterAll, afterEach, beforeAll, test } from 'vitest'
import { expectAccessible, screenshots, startConsole, type WebConsole } from '../fixture/console.ts'

let web: WebConsole
beforeAll(async () => {
  web = await startConsole()
})
afterEach(() => web.reset())
afterAll(() => web?.stop())

test('a new session appears in the list, also after `api` was killed', async () => {
  const page = await web.open('/sessions')
  await page.getByRole('table').waitFor()
  await web.stack.api.run('Refund order 1042')
  await page.getByRole('table').getByText('Refund order 1042').waitFor()
  await expectAccessible(page)
  await screenshots(page, 'sessions')
  const restart = await web.killApi()
  await page.getByText('Drover cannot be reached').waitFor()
  await restart()
  await web.stack.api.run('Second')
  await page.getByRole('table').getByText('Second').waitFor()
})
