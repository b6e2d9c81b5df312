import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { readSecret } from './credentials.ts'

const folder = mkdtempSync(join(tmpdir(), 'drover-secrets-'))
const write = (name: string, text: string) => writeFileSync(join(folder, name), text)
afterAll(() => rmSync(folder, { recursive: true }))

test("a tenant's own secret comes first, and a file before a variable", () => {
  write('KEY', 'shared file')
  write('KEY__acme', 'acme file')
  write('elsewhere', 'named file')
  const env = {
    DROVER_SECRETS: folder,
    KEY: 'shared variable',
    KEY__acme: 'acme variable',
    KEY__beta: 'beta variable',
  }
  expect(
    ['acme', 'beta', 'other', undefined].map((tenant) => readSecret(env, 'KEY', tenant)),
  ).toEqual(['acme file', 'beta variable', 'shared file', 'shared file'])
  expect(readSecret({ ...env, KEY_FILE: join(folder, 'elsewhere') }, 'KEY', 'other')).toBe(
    'named file',
  )
  expect(readSecret({ KEY: 'shared variable' }, 'KEY')).toBe('shared variable')
})

test('a file is read as an editor saved it, and a blank one is no secret', () => {
  write('SAVED', '\ufeffsecret\r\n\r\n')
  write('BLANK', '\n')
  expect(
    ['SAVED', 'BLANK', 'constructor'].map((name) => readSecret({ DROVER_SECRETS: folder }, name)),
  ).toEqual(['secret', undefined, undefined])
})

test("a secret that cannot be read is an error, and the deployment's does not stand in for it", () => {
  mkdirSync(join(folder, 'TOKEN__acme'))
  expect(() => readSecret({ DROVER_SECRETS: folder, TOKEN: 'shared' }, 'TOKEN', 'acme')).toThrow(
    /TOKEN__acme.*EISDIR/,
  )
  expect(() =>
    readSecret({ TOKEN_FILE: join(folder, 'absent'), TOKEN: 'shared' }, 'TOKEN'),
  ).toThrow(/TOKEN.*ENOENT/)
})

test.each(['../KEY', 'KEY__acme', 'KEY_', '', '.'])('%j cannot name a secret', (name) => {
  expect(() => readSecret({ DROVER_SECRETS: folder }, name, 'beta')).toThrow('cannot name a secret')
})
