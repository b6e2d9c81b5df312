/** Turns events into usage jobs, which `totals.ts` adds up. */
import { agentNameOf, type SessionInfo } from '@drover/contracts/sessions'
import type { SessionEvent, Usage } from '@drover/plugin'
import { type ErasedSession, type Job, NEVER_DUE } from '@drover/plugin/store'
import { addUsage, modelOf, NO_USAGE } from '@drover/session/usage'

/** A job of this kind commits with its turn's end. It has no handler: `ADD_UP_JOBS` takes it. */
export const USAGE_JOB = 'usage'

const MAX_MODEL_LENGTH = 200

interface Spent extends Usage {
  model?: string
  version?: number
  /** The number of the turn that has ended. */
  turn?: number
  turns: number
  failures?: number
  steps?: number
  latencyMs?: number
}

function jobFor(session: SessionInfo, time: string, spent: Spent): Job {
  // A name that PostgreSQL cannot parse or index would stop the adding up for every tenant.
  const model = spent.model?.slice(0, MAX_MODEL_LENGTH).replace(/[\p{Cc}\p{Cs}]/gu, '\ufffd')
  const group = {
    day: time.slice(0, 10),
    agent: agentNameOf(session),
    base: session.stored?.extends,
    owner: session.owner,
    model,
  }
  return { kind: USAGE_JOB, due: NEVER_DUE, payload: { ...spent, ...group } }
}

/** Each model gets its own tokens and cost. The turn itself counts for the last model that it asked. */
function spentInTurn({ time, data }: SessionEvent<'turn/end'>): Spent[] {
  const { turn, reason, steps, startedAt, agentVersion: version, model = '' } = data
  const byModel = data.usageByModel ?? { [model]: data.ownUsage ?? data.usage }
  const { [model]: last = NO_USAGE, ...others } = byModel
  const failures = reason === 'completed' || reason === 'cancelled' ? 0 : 1
  const latencyMs = startedAt ? Math.max(0, Date.parse(time) - Date.parse(startedAt)) : undefined
  return [
    { ...last, model, version, turn, turns: 1, failures, steps, latencyMs },
    ...Object.entries(others).map(([model, usage]) => ({ ...usage, model, version, turns: 0 })),
  ]
}

/** A subagent's usage counts with its own turns, and a summary's with its turn if it had one. */
export function usageJobsOf(event: SessionEvent, session: SessionInfo): Job[] | undefined {
  if (event.type === 'turn/end')
    return spentInTurn(event).map((spent) => jobFor(session, event.time, spent))
  if (event.type !== 'compaction/summarised' || event.data.turn) return undefined
  return [jobFor(session, event.time, { ...event.data.usage, model: event.data.model, turns: 0 })]
}

/** A turn's usage is counted when it ends, and the open turn of an erased session never will. */
export async function countOpenTurn({ record, events, addJob }: ErasedSession): Promise<void> {
  const { info, ledger } = record
  if (!ledger.turn) return
  const spent = { turns: 1, steps: 0, model: '', version: undefined as number | undefined }
  for await (const { seq, data } of events(['request/header'])) {
    if (seq > ledger.turn) break
    spent.model = modelOf(data.route)
  }
  const byModel = new Map<string, Usage>()
  const add = (usage = NO_USAGE, model = spent.model) =>
    byModel.set(model, addUsage(byModel.get(model) ?? NO_USAGE, usage))
  for await (const { type, data } of events(METERED, ledger.turn - 1)) {
    if (type === 'turn/start') spent.version = data.agentVersion
    else if (type === 'step/start') spent.steps = data.step
    else if (type === 'request/header') spent.model = modelOf(data.route)
    else add(data.usage, type === 'compaction/summarised' ? data.model : undefined)
  }
  const time = new Date().toISOString()
  addJob(jobFor(info, time, { ...NO_USAGE, ...spent }))
  for (const [model, usage] of byModel)
    addJob(jobFor(info, time, { ...usage, model, version: spent.version, turns: 0 }))
}

const METERED = [
  'turn/start',
  'step/start',
  'request/header',
  'assistant/message',
  'assistant/attempt',
  'compaction/summarised',
] as const
