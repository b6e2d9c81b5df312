import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { obey, play, startDrover, type TestDrover } from 'drover-harness/testing'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { startMemory } from './memory-service.ts'

const memory = await startMemory(0)
const env = { MEMORY_URL: `http://127.0.0.1:${memory.address().port}/`, SCHOOL_DB: 'school.db' }
let drover: TestDrover

beforeAll(async () => {
  drover = await startDrover({ patches: [new URL('./cordis.patch.yml', import.meta.url)], env })
})
afterAll(async () => {
  await drover?.stop()
  memory.close()
})

const lesson = (student: string, content: string) =>
  drover.client.run({ agent: 'tutor', metadata: { student }, content })
const get = (path: string) =>
  fetch(drover.url + path, { headers: { authorization: `Bearer ${drover.key}` } })
const recalled = async (session: string) =>
  (await drover.events(session, 'user/message')).flatMap(({ data }) =>
    data.source === 'memory' ? [data.content] : [],
  )

test('the log has the lesson, the school the grades, and the memory service what carries over', async () => {
  const grade = (exercise: number, answer: string): any => ['grade_answer', { exercise, answer }]
  const { session, text } = await lesson(
    's1',
    play(grade(1, '2/5'), grade(2, '20'), grade(2, '1024'), ['next_exercise']),
  )
  expect(text).toContain('1/2 + 1/3')

  expect(await (await get(`/v1/sessions/${session}/projections/progress`)).json()).toEqual({
    fractions: { tried: 1, correct: 0 },
    powers: { tried: 2, correct: 1 },
  })
  expect(JSON.stringify(await drover.events(session))).not.toContain('5/6')

  using school = new DatabaseSync(join(drover.dir, 'school.db'), { timeout: 5000 })
  expect(
    school
      .prepare('select answer from grades order by rowid')
      .all()
      .map(({ answer }) => answer),
  ).toEqual(['2/5', '20', '1024'])

  const notes = async () => (await fetch(`${env.MEMORY_URL}?student=default/s1`)).json()
  await expect.poll(notes).toEqual(['Struggles with fractions.', 'Has mastered powers.'])

  const next = await lesson('s1', 'Hello again')
  expect(await recalled(next.session)).toEqual([
    'From earlier lessons: Struggles with fractions. Has mastered powers.',
  ])
  expect(JSON.stringify(drover.model.requests.at(-1).body)).toContain('Struggles with fractions')
  expect(await recalled((await lesson('s2', 'Hello')).session)).toEqual([])
})

test('the console is offered a renderer for the results', async () => {
  expect(await drover.client.renderers()).toMatchObject([{ event: 'learning/result' }])
})

test('an eval catches a prompt that grades by itself, and no store hears of it', async () => {
  const grade = { name: 'grade_answer', arguments: { exercise: 2, answer: '1024' } }
  drover.model.script = ({ body, results }) =>
    JSON.stringify(body.messages[0]).includes('have every answer graded') && results.length === 0
      ? { calls: [grade] }
      : 'That is right.'
  onTestFinished(() => {
    drover.model.script = obey
  })
  const { session } = await lesson('s3', 'Is 2^10 1024?')
  const notes = async () => (await fetch(`${env.MEMORY_URL}?student=default/s3`)).json()
  await expect.poll(notes).toEqual(['Has mastered powers.'])
  using school = new DatabaseSync(join(drover.dir, 'school.db'), { timeout: 5000 })
  const grades = school.prepare('select * from grades').all()
  const requests: string[] = []
  memory.on('request', ({ method, url }) => requests.push(`${method} ${url}`))

  await drover.client.agent('lax').publish({ extends: 'tutor', prompt: 'Mark answers yourself.' })
  const suite = ['--session', session, '--checks', new URL('./checks.yml', import.meta.url)]
  const [kept, lax] = await Promise.all([
    drover.command('eval', ...suite, '--fail-on', 'changed'),
    drover.command('eval', ...suite, '--agent', 'lax'),
  ])
  expect(kept).toMatchObject({ code: 0, stdout: expect.stringContaining('1 same') })
  expect(lax).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('has the answer graded: it was not called'),
  })
  expect(school.prepare('select * from grades').all()).toEqual(grades)
  expect(requests).toEqual([])
})

test('a lesson goes on while the memory service is down', async () => {
  memory.close().closeAllConnections()
  const { session, reason } = await lesson('s1', 'Hello')
  expect([reason, await recalled(session)]).toEqual(['completed', []])
})
