import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import { type AddressInfo, connect } from 'node:net'
import { pipeline } from 'node:stream'
import { gzipSync } from 'node:zlib'
import { afterAll, describe, expect, test } from 'vitest'
import { download } from './download.ts'
import { toMarkdown } from './markdown.ts'
import { show } from './show.ts'

const reached: string[] = []
const serve: RequestListener = ({ url = '', socket }, response) => {
  reached.push(`${socket.localAddress}${url}`)
  const send = (headers: Record<string, string>, body?: string | Buffer, status = 200) =>
    response.writeHead(status, headers).end(body)
  if (url.startsWith('/to/')) send({ location: url.slice(4) }, '', 302)
  else if (url === '/loop') send({ location: '/loop' }, '', 302)
  else if (url === '/packed')
    send({ 'content-encoding': 'gzip' }, gzipSync(Buffer.alloc(5_000_000, 'a')))
  else if (url === '/latin')
    send({ 'content-type': 'text/plain; charset=iso-8859-1' }, Buffer.from('café', 'latin1'))
  else if (url === '/picture') send({ 'content-type': 'image/png' }, 'png')
  else if (url === '/archive') send({ 'content-type': 'application/zip' }, Buffer.alloc(99))
  else if (url === '/thick') send({}, '%PDF-1.7'.padEnd(2000))
  else if (url.startsWith('/typed/'))
    send({ 'content-type': decodeURIComponent(url.slice(7)) }, '<html><b>Hi</b>')
  else if (url === '/stalls') response.write('so far')
  else send({}, 'a page', url === '/' ? 200 : 404)
}

async function listen(host: string) {
  const server = createServer(serve).listen(0, host)
  await once(server, 'listening')
  afterAll(() => server.close().closeAllConnections())
  return `http://${host}:${(server.address() as AddressInfo).port}`
}

const [open, closed] = [await listen('127.0.0.1'), await listen('127.0.0.2')]
const never = new AbortController().signal
const caller = { tenant: 'a', signal: never }
async function get(url: string, allow = ['127.0.0.1'], signal = never, env = {}) {
  const page = await download(url, { allow, limitOf: () => 1000, env }, signal)
  return { ...page, text: await show(page, 1, caller) }
}

test('no connection is made to a private address, whether it is written out or looked up', async () => {
  reached.length = 0
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]'])
    await expect(get(open.replace('127.0.0.1', host), [])).rejects.toMatchObject({ code: 'DENIED' })
  expect(reached).toEqual([])
  expect((await get(open.replace('127.0.0.1', 'localhost'))).text).toBe('a page')
})

test('each redirect is checked', async () => {
  reached.length = 0
  await expect(get(`${open}/to/${closed}/`)).rejects.toMatchObject({ code: 'DENIED' })
  expect(reached).toEqual([`127.0.0.1/to/${closed}/`])
  expect(await get(`${open}/to/${closed}/`, ['127.0.0.0/30'])).toMatchObject({
    url: `${closed}/`,
    text: 'a page',
  })
})

describe('behind a proxy', async () => {
  const asked: string[] = []
  const server = createServer().on('connect', ({ url, headers }, client) => {
    asked.push(url!)
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:p@ss')}`)
      return client.end('HTTP/1.1 407 Who\r\n\r\n')
    const { hostname, port } = new URL(`http://${url}`)
    client.write('HTTP/1.1 200 OK\r\n\r\n')
    pipeline(client, connect(Number(port), hostname), client, () => {})
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  afterAll(() => void server.close())
  const proxy = `127.0.0.1:${(server.address() as AddressInfo).port}`
  const named = open.replace('127.0.0.1', 'localhost')
  const via = (url: string, env: object) => {
    asked.length = 0
    return get(url, undefined, never, env)
  }

  test('the proxy is given the address that was checked, and never a private one', async () => {
    const env = { http_proxy: `http://me:p%40ss@${proxy}` }
    expect((await via(named, env)).text).toBe('a page')
    await expect(via(`${named}/to/${closed}/`, env)).rejects.toMatchObject({ code: 'DENIED' })
    expect(asked).toEqual([new URL(open).host])
  })

  test('its refusal is told, and NO_PROXY goes round it', async () => {
    await expect(via(named.replace('http', 'https'), { HTTPS_PROXY: proxy })).rejects.toThrow(
      /proxy answered 407/,
    )
    expect(
      (await via(named, { HTTP_PROXY: proxy, NO_PROXY: 'example.com, .LocalHost' })).text,
    ).toBe('a page')
    expect(asked).toEqual([])
  })
})

test('a body is cut at the limit after decompression, and read in its charset', async () => {
  expect(await get(`${open}/packed`)).toMatchObject({
    text: `${'a'.repeat(1000)}\n\n[Cut after 1000 bytes]`,
    cut: true,
  })
  expect(await get(`${open}/latin`)).toMatchObject({ text: 'café', cut: false })
})

test.each([
  ['/loop', /redirect/],
  ['/picture', /image\/png/],
  ['/archive', /application\/zip/],
  ['/thick', /PDF of over 1000 bytes/],
  ['/nothing', /404 Not Found/],
])('%s fails with the reason', async (path, reason) => {
  await expect(get(open + path)).rejects.toThrow(reason)
})

test.each([
  ['text/html, text/html; charset=utf-8', '**Hi**'],
  ['html', '**Hi**'],
  ['application/pdf', '**Hi**'],
  ['application/x-sh', '<html><b>Hi</b>'],
])('HTML that is sent as %s is shown as %s', async (type, text) => {
  expect((await get(`${open}/typed/${encodeURIComponent(type)}`)).text).toBe(text)
})

test("a page's links start at its base, and where it sends a browser is told", async () => {
  const html = `<base href="/v2/"><meta http-equiv="Refresh" content="0; URL='b'"><a href=a>A</a>`
  expect(await toMarkdown(html, 'https://example.com/', caller)).toBe(
    '[A](https://example.com/v2/a)\n\n[A browser may be sent on to https://example.com/v2/b]',
  )
})

test('a body that stalls is given up on an abort', async () => {
  await expect(get(`${open}/stalls`, undefined, AbortSignal.timeout(100))).rejects.toThrow(
    /timeout/,
  )
})

test('HTML becomes Markdown with whole links and tables, and without scripts or inline images', async () => {
  const html = `<html><head><style>p {}</style></head><body><h1>Title</h1><script>run()</script>
    <p>See <a href="../b">this</a> <img alt="dot" src="data:image/png;base64,AAAA"></p><pre><code>a &lt; b</code></pre>
    <table><thead><tr><th>Key</th><th>Value</th></tr></thead><tbody><tr><td>a</td><td><p>1|2</p></td></tr></tbody></table>`
  expect(await toMarkdown(html, 'https://example.com/docs/a/', caller)).toBe(
    '# Title\n\nSee [this](https://example.com/docs/b) dot\n\n```\na < b\n```\n\n| Key | Value |\n| --- | --- |\n| a | 1\\|2 |',
  )
})

test('more pages than there are processes are all converted', async () => {
  const pages = ['a', 'b', 'c', 'd', 'e', 'f']
  expect(
    await Promise.all(pages.map((text) => toMarkdown(`<p>${text}</p>`, open, caller))),
  ).toEqual(pages)
})

test('a conversion can be stopped', async () => {
  await expect(
    toMarkdown('<ul><li>a'.repeat(200_000), open, { ...caller, signal: AbortSignal.timeout(50) }),
  ).rejects.toThrow(/abort/)
})
