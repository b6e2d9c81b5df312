import { textOf } from '@drover/contracts/content'
import { DroverError } from '@drover/contracts/errors'
import { type InboxItem, outcomeOfDecision } from '@drover/contracts/inbox'
import { QUESTION } from '@drover/contracts/questions'
import { agentNameOf } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import { lastEvent, type Persistence, readEvents, type SessionRecord } from '@drover/plugin/store'
import { abridge } from '@drover/session/abridge'
import { isDistinctApprover } from '../distinct-approver.ts'
import { findCall, parkedCallOf } from '../parked-call.ts'
import { entryOf, questionsOf } from './entry.ts'

const CONTEXT_BYTES = 4000
const CONTEXT_MESSAGES = 8

/** What was said in the turn, up to the event at `until`. */
async function contextOf(
  persistence: Persistence,
  { info }: SessionRecord,
  until: number,
): Promise<Pick<InboxItem, 'messages' | 'reply'>> {
  const [start, reply] = await Promise.all([
    lastEvent(persistence, info, 'turn/start', until),
    lastEvent(persistence, info, 'assistant/message', until),
  ])
  const range = { after: start?.seq, until, pageSize: CONTEXT_MESSAGES }
  const messages: string[] = []
  for await (const { data } of readEvents(persistence, info, { ...range, types: ['user/message'] }))
    if (data.id && messages.push(abridge(textOf(data.content), CONTEXT_BYTES)) === CONTEXT_MESSAGES)
      break
  return { messages, reply: abridge(reply?.data.text ?? '', CONTEXT_BYTES) }
}

/** How the wait that began at the seq `after` ended. Empty if it has not. */
async function endOf(
  persistence: Persistence,
  { info }: SessionRecord,
  { callId, after, expiresAt }: { callId: string; after: number; expiresAt?: string },
): Promise<Pick<InboxItem, 'outcome' | 'edit'>> {
  const types = ['approval/decided', 'tool/answered', 'cancel/requested', 'turn/end'] as const
  for await (const event of readEvents(persistence, info, { after, types, pageSize: 32 })) {
    const at = event.time
    if (event.type === 'turn/end') return { outcome: { status: 'cancelled', at } }
    const { principal } = event.data
    if (event.type === 'cancel/requested')
      return { outcome: { status: 'cancelled', at, principal } }
    if (event.data.callId !== callId) continue
    if (event.type === 'approval/decided')
      return { outcome: outcomeOfDecision(event), edit: event.data.arguments }
    const isExpired = !principal && expiresAt !== undefined && expiresAt <= at
    return { outcome: { status: isExpired ? 'expired' : 'answered', at, principal } }
  }
  return {}
}

/** A call that asks a question may have needed an approval first. Its id then means the question. */
async function findAsking(persistence: Persistence, caller: Caller, id: string) {
  const parked = await findCall(persistence, caller, id, 'tool/parked')
  if (parked.event?.data.kind === QUESTION) return parked
  return findCall(persistence, caller, id, 'approval/asked')
}

/** Reads an approval or a question from its session's log. Throws NOT_FOUND. */
export async function readItem(
  persistence: Persistence,
  caller: Caller,
  id: string,
): Promise<InboxItem> {
  const { record, event } = await findAsking(persistence, caller, id)
  if (!record || !event)
    throw new DroverError('NOT_FOUND', `there is no approval or question "${id}"`)
  const { info, title } = record
  const entry = entryOf(parkedCallOf(info, event), { title, agent: agentNameOf(info) })
  const wait = { callId: event.data.callId, after: event.seq, expiresAt: entry.expiresAt }
  const [context, end] = await Promise.all([
    contextOf(persistence, record, event.seq),
    endOf(persistence, record, wait),
  ])
  const item = { ...entry, ...context, ...end }
  if (event.type === 'tool/parked') return { ...item, ...questionsOf(event.data.detail) }
  const { arguments: json, reason, distinctApprover } = event.data
  const tookPart =
    distinctApprover && !end.outcome
      ? !(await isDistinctApprover(persistence, caller, record, event))
      : undefined
  return { ...item, arguments: json, reason, distinctApprover, tookPart }
}
