import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { mayConnect } from './addresses.ts'

const NOT_PUBLIC = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.0.9 169.254.0.1 172.16.0.1 172.31.255.255 192.0.0.8
  192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::a00:1 ::ffff:10.0.0.1 ::ffff:7f00:1 64:ff9b::a00:1
  64:ff9b:1::1 2001::1 2002:a00:1::1 fc00::1 fd12::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 example.com`

test.each(NOT_PUBLIC.split(/\s+/))('%s is refused', (address) => {
  expect(mayConnect(address, [])).toBe(false)
})

test.each(['11.0.0.1', '172.32.0.1', '100.128.0.1', '2600::1', '::ffff:11.0.0.1'])(
  '%s is public',
  (address) => {
    expect(mayConnect(address, [])).toBe(true)
  },
)

test('an allowed address or range opens just itself', () => {
  const allowed = ['10.1.0.0/16', '127.0.0.1', 'fd00::/64']
  const open = (addresses: string[]) => addresses.filter((address) => mayConnect(address, allowed))
  expect(open(['10.1.2.3', '::ffff:10.1.2.3', '127.0.0.1', 'fd00::5'])).toHaveLength(4)
  expect(open(['10.2.0.1', '127.0.0.2', '::1', 'fd01::5'])).toEqual([])
})

test('an IPv4 address gets the same verdict when it is written as IPv6', async () => {
  await fc.assert(
    fc.property(
      fc.ipV4(),
      (address) => mayConnect(`::ffff:${address}`, []) === mayConnect(address, []),
    ),
    { seed: 1 },
  )
})
