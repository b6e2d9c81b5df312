import { once } from 'node:events'
import { createServer, get } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { proxyAgentOf } from './clients.ts'
import { proxyFor } from './proxy.ts'

const isProxied = (url: string, NO_PROXY = '') =>
  proxyFor({ HTTP_PROXY: 'proxy.test:3128', NO_PROXY }, new URL(url)) !== undefined

test.each([
  ['*', 'https://a.test', undefined],
  ['a.test', 'https://a.test http://b.a.test https://A.test.', 'https://ba.test https://a.test.b'],
  ['.a.test', 'https://a.test https://b.a.test', 'https://ba.test'],
  [' x ,*.A.test\r\n', 'https://b.a.test http://x', 'https://test'],
  ['a.test:443', 'https://a.test', 'http://a.test https://a.test:8443'],
  ['10.0.0.0/8', 'http://10.2.3.4:9000 http://[::ffff:10.0.0.1]', 'http://11.0.0.1 http://a.test'],
  ['0.1,10.0.0.2:80', 'http://10.0.0.2', 'http://10.0.0.1 https://10.0.0.2'],
  [
    '::1,[fd01::1]:80,fd02::/16',
    'http://[::1] http://[fd01::1] http://[fd02::9]',
    'https://[fd01::1]',
  ],
  ['10.0.0.0/,10.0.0.0/33,10.0.0.0/x,.,', undefined, 'http://10.0.0.0 http://a.test'],
])('NO_PROXY=%j exempts just what it lists', (list, exempt = '', others = '') => {
  const urls = `${exempt} ${others}`.trim().split(' ')
  expect(urls.filter((url) => !isProxied(url, list)).join(' ')).toBe(exempt)
})

test('a link-local address is never handed to a proxy', () => {
  expect(['http://169.254.7.7', 'http://[fe80::7]'].filter((url) => isProxied(url))).toEqual([])
})

test('HTTPS_PROXY serves https alone, and HTTP_PROXY whatever is left', () => {
  const routes = (env: Record<string, string>) =>
    ['https://a.test', 'http://a.test'].map((url) => proxyFor(env, new URL(url))?.host)
  expect(routes({ HTTPS_PROXY: 's:1', http_proxy: 'p:2' })).toEqual(['s:1', 'p:2'])
  expect(routes({ HTTPS_PROXY: 's:1' })).toEqual(['s:1', undefined])
  expect(routes({ HTTP_PROXY: 'p:2' })).toEqual(['p:2', 'p:2'])
  expect(() => routes({ HTTPS_PROXY: 'ftp://s:1' })).toThrow('must be http, https or socks5')
})

test('no NO_PROXY makes it throw', () => {
  const entry = fc.oneof(fc.string(), fc.ipV4Extended(), fc.ipV6())
  const list = fc.array(fc.tuple(entry, fc.constantFrom('/', ':', '%', ','), fc.nat(200)))
  fc.assert(
    fc.property(list, fc.constantFrom('10.0.0.1', '[::2]', 'a.test'), (entries, host) => {
      isProxied(`http://${host}`, entries.map((parts) => parts.join('')).join())
    }),
    { seed: 1 },
  )
})

test('every plain request of a node:http client is addressed to a proxy that keeps connections', async () => {
  const proxy = createServer(({ url }, response) => response.end(url))
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => proxy.close().closeAllConnections())
  const HTTP_PROXY = `127.0.0.1:${(proxy.address() as AddressInfo).port}`
  const agent = await proxyAgentOf({ HTTP_PROXY })
  for (const url of ['http://127.0.0.1:1/a', 'http://127.0.0.1:1/b']) {
    const [response] = await once(get(url, { agent }), 'response')
    expect(await text(response)).toBe(url)
  }
})
