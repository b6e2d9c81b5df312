const SOCKET_INSIDE = '/run/drover-proxy'

/**
 * Forwards a loopback port to the proxy's socket, since programs can only use a proxy that has a
 * port. It runs in the sandbox, as the command's parent. A request for a loopback address goes to
 * the server that listens there in the sandbox, if one does.
 */
const BRIDGE = String.raw`
const net = require('node:net'), { pipeline } = require('node:stream')
const [program, ...args] = process.argv.slice(1)
const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/
const link = (client, peer, head) => { peer.write(head); pipeline(client, peer, client, () => {}) }
function route(client, head) {
  const toProxy = () => link(client, net.connect({ path: '${SOCKET_INSIDE}', allowHalfOpen: true }), head)
  const [, method, target, version, fields, rest] =
    /^(\S+) (\S+) (\S+)((?:\r\n.+)*)\r\n\r\n([^]*)$/.exec(head.toString('latin1')) ?? []
  const url = URL.parse(method === 'CONNECT' ? 'http://' + target : target)
  if (!url || !LOOPBACK.test(url.hostname)) return toProxy()
  const host = url.hostname.includes('localhost') ? 'localhost' : url.hostname.replace(/[[\]]/g, '')
  const own = net.connect({ host, port: url.port || 80, allowHalfOpen: true }).once('error', toProxy)
  own.once('connect', () => {
    own.off('error', toProxy)
    if (method === 'CONNECT') client.write('HTTP/1.1 200 OK\r\n\r\n')
    // The connection's next request could be for another host.
    const request = method === 'CONNECT' ? '' : [method, url.pathname + url.search, version].join(' ') +
      fields.replace(/\r\n(proxy-)?connection:.*/gi, '') + '\r\nConnection: close\r\n\r\n'
    link(client, own, Buffer.from(request + rest, 'latin1'))
  })
}
process.on('SIGTERM', () => {})
const server = net.createServer({ allowHalfOpen: true }, (client) => {
  let head = Buffer.alloc(0)
  client.on('error', () => {}).on('end', () => !head.includes('\r\n\r\n') && client.destroy())
  client.on('data', function collect(chunk) {
    head = Buffer.concat([head, chunk])
    if (head.includes('\r\n\r\n') || head.length > 65536) route(client.off('data', collect).pause(), head)
  })
})
server.listen(0, '127.0.0.1', () => {
  const url = 'http://127.0.0.1:' + server.address().port
  const env = { ...process.env, http_proxy: url, https_proxy: url, HTTP_PROXY: url, HTTPS_PROXY: url, NODE_USE_ENV_PROXY: '1' }
  require('node:child_process').spawn(program, args, { stdio: 'inherit', env })
    .on('exit', (code, signal) => process.exit(code ?? 128 + require('node:os').constants.signals[signal]))
})`

/** The mounts, wrapper program and variables that connect a sandboxed command to the proxy. */
export function bridgeTo(
  socket: string,
  node: string,
  allowed: readonly string[],
): { mounts: string[]; argv: string[]; env: Record<string, string> } {
  // A name that the allow-list has may mean the worker's loopback, which only the proxy reaches.
  const local = ['localhost', '127.0.0.1']
    .filter((name) => !allowed.some((entry) => entry.toLowerCase().includes(name)))
    .join(',')
  return {
    mounts: ['--bind', socket, SOCKET_INSIDE],
    argv: [node, '-e', BRIDGE, '--'],
    env: { no_proxy: local, NO_PROXY: local },
  }
}
