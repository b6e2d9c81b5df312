import type { Context } from '@deepseek-ai/cordis'
import { actorOf } from '@drover/contracts/actor'
import { parseOrThrow } from '@drover/contracts/errors'
import type { EventDraft, SessionEvent } from '@drover/contracts/events'
import type { SessionInfo, SessionOrigin } from '@drover/contracts/sessions'
import { SUBAGENT, SubagentDetail } from '@drover/contracts/subagents'
import type { OpenCall, SessionRecord } from '@drover/plugin/persistence'
import { NO_USAGE } from '@drover/session/usage'
import { receipt } from '@drover/session-store/intake/intake'
import type { Entry } from '@drover/session-store/log/entry'
import { v7 as timeOrderedId } from 'uuid'
import type {} from '../forks/store/forks.ts'
import { childId } from './delegation.ts'

export type Services = Pick<Context, 'persistence' | 'intake' | 'forks'>

/** Without this note, a forked child carries on with its parent's task. */
const FORK_NOTE =
  'You are now a subagent, and the conversation so far is only background. Do the task in the next message and nothing else. ' +
  'Your last message goes to the agent that started you.'

function originOf(
  parent: SessionInfo,
  callId: string,
  { agent, sandbox }: SubagentDetail,
): SessionOrigin {
  const { id: session, uid, owner, workspace, metadata } = parent
  return {
    agent,
    owner,
    metadata,
    workspace: workspace.kind === 'own' ? { kind: 'inherited', uid } : workspace,
    parent: {
      session,
      uid,
      callId,
      agents: [...(parent.parent?.agents ?? []), parent.agent],
      sandbox,
    },
  }
}

/**
 * Creates the child with the history that the parent's model saw when it made the call. The child's
 * log closes the parent's open turn at that point.
 */
async function fork(
  { persistence, forks }: Services,
  { info, ledger }: SessionRecord,
  turn: number,
  child: SessionInfo,
): Promise<void> {
  const { json } = await persistence.read(info, {
    until: ledger.reply,
    types: ['step/start'],
    limit: 1,
    newestFirst: true,
  })
  const [started] = JSON.parse(json) as [SessionEvent<'step/start'>]
  const closing: EventDraft[] = [
    { type: 'user/message', data: { content: FORK_NOTE, source: SUBAGENT } },
    { type: 'step/end', data: { step: started.data.step } },
    { type: 'turn/end', data: { turn, reason: 'completed', usage: NO_USAGE } },
  ]
  await forks.fork({
    source: info,
    at: ledger.reply - 1,
    fork: child,
    closing,
    receipt: receipt(`subagent ${child.id}`, info.uid),
  })
}

/** Starts the child session of a parked call. The run's receipt makes this safe to repeat. */
export async function startChild(services: Services, parent: Entry, call: OpenCall): Promise<void> {
  const { info, ledger } = parent.record
  const [turn, called, parked] = await Promise.all([
    parent.eventAt<'turn/start'>(ledger.turn),
    parent.eventAt<'tool/call'>(call.seq),
    parent.eventAt<'tool/parked'>(call.resume.at(-1) ?? 0),
  ])
  const detail = parseOrThrow(SubagentDetail, parked.data.detail, 'INVALID_EVENT', 'the subagent')
  const id = childId(info, call.id)
  const name = { tenant: info.tenant, id }
  const origin = originOf(info, call.id, detail)
  const { metadata } = turn.data
  const { prompt: content, traceparent } = detail
  const { budget, others } = called.data
  if (detail.fork)
    await fork(services, parent.record, turn.data.turn, {
      ...name,
      uid: timeOrderedId(),
      ...origin,
    })
  await services.intake.submit({
    caller: { tenant: info.tenant },
    id,
    create: detail.fork ? undefined : { when: 'must', origin },
    events: [
      {
        type: 'inbox/added',
        data: {
          id,
          mode: 'followup',
          content,
          run: id,
          ...actorOf(turn.data),
          others,
          metadata,
          traceparent,
          budget,
        },
      },
    ],
    receipts: [receipt(`run ${id}`, [SUBAGENT, info.uid, call.id])],
  })
}
