import ipaddr from 'ipaddr.js'

/** How a host matched the allow-list: by IP address, by exact name, or only through a `*`. */
export type Grant = 'address' | 'name' | 'wildcard'

function normalise(host: string): string | undefined {
  return URL.parse(`http://${host}`)?.hostname.replace(/\.$/, '')
}

/**
 * Matches a host against the allow-list. An entry is `host`, `*.domain` or `*`, with an optional
 * `:port`. An entry written as a URL matches its host.
 */
export function grantFor(
  allowed: readonly string[],
  hostname: string,
  port: number,
): Grant | undefined {
  const host = normalise(hostname)
  if (!host) return undefined
  const grants = allowed.flatMap((entry): Grant[] => {
    const [, pattern = '', only] =
      /^(?:\w+:\/\/)?(\[.*\]|[^:/]+)(?::(\d+))?\/?$/.exec(entry.trim()) ?? []
    if (only && Number(only) !== port) return []
    if (pattern === '*') return ['wildcard']
    if (pattern.startsWith('*.'))
      return host.endsWith(`.${normalise(pattern.slice(2))}`) ? ['wildcard'] : []
    if (normalise(pattern) !== host) return []
    return [host.startsWith('[') || ipaddr.isValid(host) ? 'address' : 'name']
  })
  return grants.find((grant) => grant !== 'wildcard') ?? grants[0]
}

/**
 * Whether a host's resolved address may be reached. A host listed by name may be private, but not
 * link-local. A wildcard allows only public addresses, since anyone may register a name under it
 * and point that at the private network.
 */
export function mayConnect(grant: Grant, address: string): boolean {
  const range = ipaddr.process(address).range()
  return grant === 'address' || range === 'unicast' || (grant === 'name' && range !== 'linkLocal')
}
