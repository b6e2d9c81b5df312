import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ConnectionOptions } from 'node:tls'
import type { Environment } from '@drover/kernel/load'
import type pg from 'pg'

const MODES = ['disable', 'allow', 'no-verify', 'verify-ca', 'verify-full']
/** Other values of `sslmode` and `ssl`. Unlike libpq's, `prefer` and `require` check the server. */
const SYNONYMS = new Map([
  ['prefer', 'verify-full'],
  ['require', 'verify-full'],
  ['true', 'verify-full'],
  ['1', 'verify-full'],
  ['false', 'disable'],
  ['0', 'disable'],
])

/**
 * The ways to connect that a URL allows, best first. It takes libpq's parameters for TLS. The files
 * are read at each call, so that they can be rotated.
 */
export function waysToConnect(
  url: string,
  env: Environment,
): [best: pg.ClientConfig, fallback?: pg.ClientConfig] {
  const [address = '', search] = url.split(/\?(.*)/s)
  const parameters = new URLSearchParams(search)
  function take(name: string): string | undefined {
    const value = parameters.get(name) || env[`PG${name.toUpperCase()}`] || undefined
    parameters.delete(name)
    return value
  }
  const [given, root, cert, key, passphrase, negotiation] = [
    'sslmode',
    'sslrootcert',
    'sslcert',
    'sslkey',
    'sslpassword',
    'sslnegotiation',
  ].map(take)
  const asked = given ?? parameters.get('ssl') ?? (root ? 'verify-full' : 'allow')
  const mode = SYNONYMS.get(asked) ?? asked
  parameters.delete('ssl')
  const connectionString = parameters.size > 0 ? `${address}?${parameters}` : address
  const plain = { connectionString, ssl: false }
  if (!MODES.includes(mode))
    throw new Error(`sslmode must be one of ${MODES.join(', ')}, prefer or require, not "${mode}"`)
  if (mode === 'disable') return [plain]

  const ca = rootCertificate(root, env)
  if (mode === 'verify-ca' && !ca)
    throw new Error('sslmode=verify-ca needs sslrootcert, the file of the CA certificate')
  const checksName = mode === 'verify-full' || root === 'system'
  const ssl: ConnectionOptions = {
    ca,
    cert: cert && readFileSync(cert),
    key: key && readFileSync(key),
    passphrase,
    rejectUnauthorized: checksName || !!ca,
    ...(!checksName && { checkServerIdentity: () => undefined }),
  }
  const sslnegotiation = negotiation === 'direct' ? 'direct' : 'postgres'
  const secure: pg.ClientConfig = { connectionString, ssl, sslnegotiation }
  return mode === 'allow' && !checksName ? [secure, plain] : [secure]
}

/** Undefined stands for the CAs that Node trusts. */
function rootCertificate(root: string | undefined, { HOME }: Environment): Buffer | undefined {
  if (root) return root === 'system' ? undefined : readFileSync(root)
  const usual = HOME && join(HOME, '.postgresql/root.crt')
  return usual && existsSync(usual) ? readFileSync(usual) : undefined
}

/** Adds the cure to a failure of TLS. */
export function explainTls(error: Error): Error {
  const code = 'code' in error ? String(error.code) : ''
  const cure =
    code === 'ERR_TLS_CERT_ALTNAME_INVALID'
      ? 'Use a host name that the certificate has, or sslmode=verify-ca'
      : /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)/.test(code)
        ? "Set sslrootcert in the URL to the file of the server's CA certificate. To encrypt without checking the server, use sslmode=no-verify"
        : undefined
  return cure ? new Error(`${error.message}. ${cure}`, { cause: error }) : error
}
