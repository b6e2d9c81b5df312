import type { Environment } from './load.ts'

/**
 * Reads `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`, in lower or upper case. An unset variable gives
 * an empty string. A proxy without a scheme gets `http://`.
 */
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
