import { Parking } from '@drover/plugin'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { chooseCredential, identityOf } from './store/callers.ts'
import { Keyring } from './store/keyring.ts'
import { redactor } from './worker/redact.ts'

const seed = { seed: 17 }
const [OLD, NEW] = ['o'.repeat(32), 'n'.repeat(32)]

test('text decrypts only whole, under its label, and with its key on the ring', () => {
  const [old, both, rotated] = [OLD, `\ufeff${NEW},\r\n\r\n${OLD}\n`, NEW].map(
    (keys) => new Keyring(keys),
  )
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.string(), fc.nat(), (text, label, at) => {
      const encrypted = old!.encrypt(text, label)
      expect(both!.decrypt(encrypted, label)).toBe(text)
      expect(rotated!.decrypt(both!.encrypt(text, label), label)).toBe(text)
      expect(rotated!.decrypt(encrypted, label)).toBeUndefined()
      expect(old!.decrypt(encrypted, `${label}x`)).toBeUndefined()
      const bytes = Buffer.from(encrypted.ciphertext, 'base64')
      bytes[at % bytes.length]! ^= 1
      const altered = { ...encrypted, ciphertext: bytes.toString('base64') }
      expect(old!.decrypt(altered, label)).toBeUndefined()
    }),
    seed,
  )
})

test('a missing or short key is an error that names the variable', () => {
  for (const keys of [undefined, ' ', `${NEW},short`])
    expect(() => new Keyring(keys)).toThrow(/DROVER_CREDENTIALS_KEY/)
})

test('a secret is removed in each common encoding, whatever surrounds it', () => {
  const encodings = [
    (text: string) => text,
    (text: string) => JSON.stringify(text),
    (text: string) => JSON.stringify(JSON.stringify(text)),
    encodeURIComponent,
    ...(['base64', 'base64url', 'hex'] as const).map(
      (encoding) => (text: string) => Buffer.from(text).toString(encoding),
    ),
  ]
  fc.assert(
    fc.property(fc.string({ minLength: 8 }), fc.string(), fc.string(), (secret, before, after) => {
      for (const encode of encodings) {
        const clean = redactor([secret])(encode(before + secret + after))
        expect(clean).toContain('[REDACTED]')
        expect(clean).not.toContain(secret)
      }
    }),
    seed,
  )
})

test('a secret is removed from any kind of output, and the rest is unchanged', () => {
  const redact = redactor(['1234567890', 'Basic dXNlcjpwYXNz'])
  const kept = { when: new Date(0), count: 3n, none: undefined }
  const url = new URL('https://example.com/?key=1234567890')
  expect(redact({ 1234567890: [1234567890, url, 'dXNlcjpwYXNz'], kept })).toEqual({
    '[REDACTED]': ['[REDACTED]', 'https://example.com/?key=[REDACTED]', '[REDACTED]'],
    kept,
  })
  expect(redact(new Parking('job', '1234567890'))).toEqual(new Parking('job', '[REDACTED]'))
})

test("a user's credential serves nobody else, not even the same subject of another issuer", () => {
  const alice = { principal: 'oidc:alice', claims: { iss: 'a' } }
  const own = { owner: 'token:a#alice', name: 'n', shared: false, stored_by: identityOf(alice) }
  expect(chooseCredential([own], own.owner, [alice, alice])).toBe(own)
  for (const other of [{ ...alice, claims: { iss: 'b' } }, { principal: 'key:app' }, {}])
    for (const callers of [[other], [alice, other]])
      expect(() => chooseCredential([own], own.owner, callers)).toThrow(/someone else/)
  for (const owner of [undefined, 'user:bob'])
    expect(chooseCredential([own], owner, [alice])).toBeUndefined()
})
