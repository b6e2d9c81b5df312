import type { Environment } from './load.ts'

/** The proxies that the environment names, in either letter case. Each is empty if it names none, and http if it has no scheme. */
export function proxiesOf(env: Environment): {
  httpProxy: string
  httpsProxy: string
  noProxy: string
} {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim()
  const proxy = (name: string): string => read(name).replace(/^(?!.*:\/\/|$)/, 'http://')
  return {
    httpProxy: proxy('HTTP_PROXY'),
    httpsProxy: proxy('HTTPS_PROXY'),
    noProxy: read('NO_PROXY'),
  }
}
