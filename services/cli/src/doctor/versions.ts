import { type Finding, fail } from './finding.ts'

export const OLDEST = { 'nats-server': '2.9', postgres: '15', 'redis-server': '6' }

export function tooOld(program: keyof typeof OLDEST, version: string): Finding | undefined {
  return version.localeCompare(OLDEST[program], 'en', { numeric: true }) < 0
    ? fail(`${version} is too old`, `Upgrade to ${OLDEST[program]} or later.`)
    : undefined
}
