import { expect, test } from 'vitest'
import { grantFor, mayConnect } from './hosts.ts'

const allowed = [
  'Registry.example.com',
  '*.cdn.example',
  'git.internal:8443',
  'https://docs.example/',
  '10.0.0.5',
  '[::1]:9000',
]

test.each([
  ['registry.example.com.', 443, 'name'],
  ['x.registry.example.com', 443, undefined],
  ['registry.example.com.other.example', 443, undefined],
  ['a.b.cdn.example', 80, 'wildcard'],
  ['cdn.example', 80, undefined],
  ['notcdn.example', 80, undefined],
  ['git.internal', 8443, 'name'],
  ['git.internal', 22, undefined],
  ['docs.example', 443, 'name'],
  ['10.0.0.5', 80, 'address'],
  ['[::1]', 9000, 'address'],
])('the list grants %s:%d as %s', (host, port, grant) => {
  expect(grantFor(allowed, host, port)).toBe(grant)
})

test('a wildcard reaches public addresses only, and a name any but a link-local one', () => {
  const addresses = ['8.8.4.4', '10.1.2.3', '::ffff:127.0.0.1', '169.254.1.1', 'fe80::1']
  expect(addresses.map((address) => mayConnect('wildcard', address))).toEqual([
    true,
    false,
    false,
    false,
    false,
  ])
  expect(addresses.map((address) => mayConnect('name', address))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ])
})
