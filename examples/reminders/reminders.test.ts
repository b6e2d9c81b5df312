import { startDrover, type TestDrover } from 'drover-harness/testing'
import { afterAll, beforeAll, expect, test } from 'vitest'

let drover: TestDrover

beforeAll(async () => {
  drover = await startDrover({ patches: [new URL('./cordis.patch.yml', import.meta.url)] })
})
afterAll(() => drover?.stop())

function request(method: string, path: string, body?: object, user?: string) {
  return fetch(`${drover.url}/v1/sessions/${path}`, {
    method,
    headers: {
      authorization: `Bearer ${drover.key}`,
      ...(body && { 'content-type': 'application/json' }),
      ...(user && { 'drover-user': user }),
    },
    body: JSON.stringify(body),
  })
}
const inMs = (ms: number) => new Date(Date.now() + ms).toISOString()
const list = async (session: string) => (await request('GET', `${session}/reminders`)).json()

test('a reminder wakes its session at its time, unless it was moved or cancelled', async () => {
  const { session } = await drover.client.run({ content: 'Hello' })
  const set = (name: string, at: string) =>
    request('PUT', `${session}/reminders/${name}`, { text: name, at })
  const [soon, later, tomorrow] = [inMs(3000), inMs(3500), inMs(86_400_000)]
  await set('moved', soon)
  await set('moved', tomorrow)
  await set('cancelled', soon)
  await request('DELETE', `${session}/reminders/cancelled`)
  await set('tea', later)

  await expect
    .poll(() => list(session), { timeout: 15_000 })
    .toEqual([{ name: 'moved', text: 'moved', at: tomorrow }])
  const [, ...reminders] = await drover.events(session, 'inbox/added')
  expect(reminders.map(({ data }) => data.content)).toEqual(['Reminder: tea'])
  expect(Date.parse(reminders[0]?.time ?? '')).toBeGreaterThanOrEqual(Date.parse(later))
})

test("an end user cannot reach the reminders of another's session, and bad input is a 400", async () => {
  const { session } = await drover.client.run({ content: 'Hello' })
  const [path, reminder] = [`${session}/reminders/tea`, { text: 'Tea', at: inMs(60_000) }]
  expect((await request('PUT', path, reminder, 'mallory')).status).toBe(404)
  expect((await request('PUT', path, { ...reminder, at: 'noon' })).status).toBe(400)
  expect(await list(session)).toEqual([])
})
