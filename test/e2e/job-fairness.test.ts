import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  stack = await startStack({
    patch: [
      { insert: [{ id: 'stuck-jobs', name: join(import.meta.dirname, 'plugins/stuck-jobs.ts') }] },
    ],
  })
})
afterAll(() => stack?.stop())

const addJobs = (tenant: string, payload: string, count: number) =>
  stack.query(
    `insert into jobs (tenant, session, lane, kind, payload, due)
     select $1, gen_random_uuid(), 'main', 'test', $2, now() - interval '1 hour' from generate_series(1, $3)`,
    [tenant, JSON.stringify(payload), count],
  )
const jobsOf = (tenant: string) =>
  stack.query("select attempts, due from jobs where tenant = $1 and kind = 'test'", [tenant])

test("one tenant's 10,000 slow jobs hold up neither another's jobs of that kind, nor a subagent", async () => {
  await addJobs('noisy', 'stuck', 10_000)
  await until('some to run', async () =>
    (await jobsOf('noisy')).some(({ attempts }) => attempts > 0),
  )
  await addJobs('quiet', 'quick', 1000)
  await expect.poll(async () => (await jobsOf('quiet')).length).toBe(0)
  expect(
    (await stack.api.run(play(['subagent', { description: 'help', prompt: 'hello' }]))).text,
  ).toContain('You said: hello')
})

test('a job that is still running keeps its lease', async () => {
  await addJobs('patient', 'stuck', 1)
  const { due } = await until('it to run', async () =>
    (await jobsOf('patient')).find(({ attempts }) => attempts > 0),
  )
  const later = await until('its lease to move', async () =>
    (await jobsOf('patient')).find((job) => job.due > due),
  )
  expect(later.attempts).toBe(1)
})
