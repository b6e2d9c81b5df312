import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Api } from '../fixture/api.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  const name = join(import.meta.dirname, 'plugins/summaries.ts')
  stack = await startStack({ patch: [{ insert: [{ id: 'summaries', name }] }] })
})
afterAll(() => stack?.stop())

async function clientWith(...scopes: string[]) {
  const { key } = await stack.api.ok('POST', '/v1/keys', { name: 'app', scopes })
  return new Api(stack.api.url, key)
}

async function summarise(api: Api, text: string, headers?: Record<string, string>) {
  const response = await api.fetch('POST', '/v1/summaries', { text }, headers)
  const pieces = [...(await response.text()).matchAll(/^data: (.+)$/gm)]
  return {
    session: response.headers.get('drover-session'),
    text: pieces.map(([, piece]) => JSON.parse(piece)).join(''),
  }
}

test("a plugin's POST route needs `run` by default, validates its body and streams a run", async () => {
  const [reader, runner] = await Promise.all([clientWith('read'), clientWith('run')])
  const status = async (api: Api, body: object) =>
    (await api.send('POST', '/v1/summaries', body)).status
  expect(await status(new Api(stack.api.url, 'unknown'), { text: 'a' })).toBe(401)
  expect(await status(reader, { text: 'a' })).toBe(403)
  expect(await status(runner, { text: 1 })).toBe(400)
  expect((await summarise(runner, 'a long story')).text).toBe('You said: a long story')
})

test("a plugin's route needs the scope that it names, or `ownScope` from the session's owner", async () => {
  const [approver, runner] = await Promise.all([clientWith('approve'), clientWith('read', 'run')])
  const { session } = await summarise(runner.as('alice'), 'mine')
  const author = async (api: Api) => (await api.send('GET', `/v1/summaries/${session}/author`)).body
  expect(await author(approver)).toEqual({ author: 'user:alice' })
  expect(await author(runner.as('alice'))).toEqual({ author: 'user:alice' })
  expect(await author(runner)).toMatchObject({ status: 403, why: 'FORBIDDEN' })
  expect(await author(runner.as('bob'))).toMatchObject({ status: 404, why: 'SESSION_NOT_FOUND' })
})

test("end users' idempotency keys do not collide on a plugin's route", async () => {
  const key = { 'idempotency-key': 'same' }
  const alice = await summarise(stack.api.as('alice'), 'hers', key)
  expect((await summarise(stack.api.as('bob'), 'his', key)).text).toBe('You said: his')
  expect(await stack.api.as('alice').ok('POST', '/v1/summaries', { text: 'hers' }, key)).toEqual(
    alice,
  )
})

test("a plugin's public route needs no key, and the OpenAPI document gives its other routes' scopes", async () => {
  expect(await (await fetch(`${stack.api.url}/summaries/about`)).json()).toEqual({ version: 1 })
  const { paths } = await stack.api.ok('GET', '/openapi.json')
  expect(paths['/v1/summaries'].post.description).toContain('`run`')
  expect(paths['/v1/summaries/{id}/author'].get.description).toMatch(/`approve`, or `run`/)
})
