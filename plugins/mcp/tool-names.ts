import { hash } from 'node:crypto'

const MAX_LENGTH = 64
const HASH_LENGTH = 8

/**
 * The name that models see. A name that had to be changed or shortened ends in a hash of the
 * original. So `a.b` and `a_b` stay distinct, and no name depends on other tools or servers.
 */
export function toolName(server: string, tool: string): string {
  const full = `mcp__${server}__${tool}`
  const safe = full.replace(/[^A-Za-z0-9_-]/g, '_')
  if (safe === full && full.length <= MAX_LENGTH) return full
  return `${safe.slice(0, MAX_LENGTH - HASH_LENGTH - 1)}_${hash('sha256', full).slice(0, HASH_LENGTH)}`
}
