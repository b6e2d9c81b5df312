import ipaddr from 'ipaddr.js'

/** How a host is on the list: as the address that it is, by its exact name, or only through a `*`. */
export type Grant = 'address' | 'name' | 'wildcard'

function normal(host: string): string | undefined {
  return URL.parse(`http://${host}`)?.hostname.replace(/\.$/, '')
}

/** An entry is `host`, `*.domain` or `*`, with or without `:port`. One that is written as a URL counts for its host. */
export function grantFor(
  allowed: readonly string[],
  hostname: string,
  port: number,
): Grant | undefined {
  const host = normal(hostname)
  if (!host) return undefined
  const grants = allowed.flatMap((entry): Grant[] => {
    const [, pattern = '', only] =
      /^(?:\w+:\/\/)?(\[.*\]|[^:/]+)(?::(\d+))?\/?$/.exec(entry.trim()) ?? []
    if (only && Number(only) !== port) return []
    if (pattern === '*') return ['wildcard']
    if (pattern.startsWith('*.'))
      return host.endsWith(`.${normal(pattern.slice(2))}`) ? ['wildcard'] : []
    if (normal(pattern) !== host) return []
    return [host.startsWith('[') || ipaddr.isValid(host) ? 'address' : 'name']
  })
  return grants.find((grant) => grant !== 'wildcard') ?? grants[0]
}

/** An operator who names a host means it, even a private one. Anyone may own a name under a wildcard, and point it inwards. */
export function mayConnect(grant: Grant, address: string): boolean {
  const range = ipaddr.process(address).range()
  return grant === 'address' || range === 'unicast' || (grant === 'name' && range !== 'linkLocal')
}
