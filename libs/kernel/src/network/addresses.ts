import ipaddr from 'ipaddr.js'

/** The IPv6 range that is allocated to the public internet. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3')

/**
 * Whether an IP address is public, or in one of the `allowed` addresses and CIDR ranges. An
 * IPv4-mapped IPv6 address is treated as its IPv4 address.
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
