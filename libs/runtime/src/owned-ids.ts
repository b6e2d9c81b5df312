export { ownerPrefix as ownerMark, refuseForeignId } from '@drover/plugin'

export function markOf(text: string): string {
  return /^own_[0-9a-f]{16}_/.exec(text)?.[0] ?? ''
}
