import type { Cap, Spender } from '@drover/contracts/caps'
import type { ErrorInfo } from '@drover/contracts/errors'
import { agentNameOf, refOf, type SessionInfo } from '@drover/contracts/sessions'
import type { Usage } from '@drover/plugin'

/** The share of a cap at which its webhook fires, in percent. */
export const WARNING_PERCENT = 80

export function spenderOf(session: SessionInfo): Spender {
  const { owner, stored } = session
  return { session: refOf(session), agent: agentNameOf(session), base: stored?.extends, owner }
}

/** The first day of the period that `now` is in, and the moment at which the next one starts. */
export function periodAt(period: Cap['period'], now: Date): { start: string; resetsAt: string } {
  const [year, month, day] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()]
  const startOf = (ahead: number): string =>
    new Date(
      period === 'day' ? Date.UTC(year, month, day + ahead) : Date.UTC(year, month + ahead),
    ).toISOString()
  return { start: startOf(0).slice(0, 10), resetsAt: startOf(1) }
}

/** Whether this share of either of the cap's limits has been spent. */
export function hasReached({ cost, tokens, spent }: Cap, percent = 100): boolean {
  const reaches = (used: number, limit?: number): boolean =>
    limit !== undefined && used * 100 >= limit * percent
  return reaches(spent.cost, cost) || reaches(spent.tokens, tokens)
}

/** Why a turn must end under these caps, if it must. End users read it, so it names no amount. */
export function refusalOf(caps: readonly Cap[], turnUsage: Usage): ErrorInfo | undefined {
  const [longest] = caps
    .filter((cap) => hasReached(cap))
    .sort((a, b) => b.resetsAt.localeCompare(a.resetsAt))
  if (longest)
    return {
      code: 'CAP_REACHED',
      message: `the spending cap "${longest.id}" is used up for this ${longest.period}. It resets at ${longest.resetsAt}`,
    }
  const ofCost = turnUsage.cost === undefined && caps.find(({ cost }) => cost !== undefined)
  if (!ofCost) return undefined
  return {
    code: 'PRICE_UNKNOWN',
    message: `the spending cap "${ofCost.id}" limits cost, but the turn's model has no price. Configure one`,
  }
}
