import ipaddr from 'ipaddr.js'

/** All of IPv6 that is handed out for the internet. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3')

/**
 * Whether a connection to an IP address may be made: it is on the public internet, or in one of the `allowed`
 * addresses and CIDR ranges. An IPv4 address that is mapped into IPv6 counts as itself.
 */
export function mayConnect(address: string, allowed: readonly string[]): boolean {
  if (!ipaddr.isValid(address)) return false
  const ip = ipaddr.process(address)
  if (ip.range() === 'unicast' && (ip.kind() === 'ipv4' || ip.match(GLOBAL_IPV6))) return true
  return allowed.some((range) => {
    const [base, bits] = range.includes('/')
      ? ipaddr.parseCIDR(range)
      : [ipaddr.process(range), undefined]
    return base.kind() === ip.kind() && ip.match(base, bits ?? 8 * base.toByteArray().length)
  })
}
