import { actorOf } from '@drover/contracts/actor'
import { parseOrThrow } from '@drover/contracts/errors'
import {
  agentNameOf,
  type SessionInfo,
  type SessionOrigin,
  type Workspace,
} from '@drover/contracts/sessions'
import { SUBAGENT, SubagentDetail } from '@drover/contracts/subagents'
import type { Context } from '@drover/plugin'
import {
  type LoadedSession,
  lastEvent,
  noSuchSession,
  type OpenCall,
  receipt,
  runReceipt,
  type SessionRecord,
  type Submitted,
} from '@drover/plugin/store'
import { childId } from '@drover/session/ids'
import { NO_USAGE } from '@drover/session/usage'
import type { Isolation } from './isolation.ts'

/** Without this note, a forked child carries on with its parent's task. */
const FORK_NOTE =
  'You are now a subagent, and the conversation so far is only background. Do the task in the next message and nothing else. ' +
  'Your last message goes to the agent that started you.'

async function originOf(
  { roster }: Context,
  parent: SessionInfo,
  callId: string,
  { agent, sandbox, isolated }: SubagentDetail,
): Promise<SessionOrigin> {
  const { id: session, uid, owner, workspace, metadata } = parent
  // A child that is like its parent stays on the parent's side of a traffic split.
  const choice = agent === agentNameOf(parent) ? parent : await roster.choose(agent, parent.tenant)
  const stored = parent.parent?.stored
  const shared: Workspace = workspace.kind === 'own' ? { kind: 'inherited', uid } : workspace
  return {
    agent: choice.agent,
    stored: choice.stored,
    owner,
    metadata,
    workspace: isolated ? { kind: 'own' } : shared,
    parent: {
      session,
      uid,
      callId,
      agents: [...(parent.parent?.agents ?? []), parent.agent],
      stored: parent.stored ? [...(stored ?? []), parent.stored] : stored,
      sandbox,
    },
  }
}

/**
 * Creates the child with the history that the parent's model saw when it made the call. The child's
 * log closes the parent's open turn at that point.
 */
async function fork(
  { persistence, intake }: Context,
  { info, ledger }: SessionRecord,
  turn: number,
  { id, origin }: { id: string; origin: SessionOrigin },
): Promise<Submitted> {
  const started = await lastEvent(persistence, info, 'step/start', ledger.reply)
  if (!started) throw noSuchSession(info)
  return intake.submit({
    caller: { tenant: info.tenant },
    id,
    create: { when: 'must', origin, history: { source: info, at: ledger.reply - 1 } },
    events: [
      { type: 'user/message', data: { content: FORK_NOTE, source: SUBAGENT } },
      { type: 'step/end', data: { step: started.data.step } },
      { type: 'turn/end', data: { turn, reason: 'completed', usage: NO_USAGE } },
    ],
    receipts: [receipt(`subagent ${id}`, info.uid)],
  })
}

/** Creates a child that has no task yet. */
function createIdle(
  { intake }: Context,
  { tenant, uid }: SessionInfo,
  { id, origin }: { id: string; origin: SessionOrigin },
): Promise<Submitted> {
  return intake.submit({
    caller: { tenant },
    id,
    create: { when: 'must', origin },
    events: [],
    receipts: [receipt(`subagent ${id}`, uid)],
  })
}

/** Starts the child session of a parked call. The run's receipt makes this safe to repeat. */
export async function startChild(
  ctx: Context,
  parent: LoadedSession,
  call: OpenCall,
  isolation: Isolation,
): Promise<void> {
  const { info, ledger } = parent.record
  const [turn, called, parked] = await Promise.all([
    parent.eventAt<'turn/start'>(ledger.turn),
    parent.eventAt<'tool/call'>(call.seq),
    parent.eventAt<'tool/parked'>(call.resume.at(-1) ?? 0),
  ])
  const detail = parseOrThrow(SubagentDetail, parked.data.detail, 'INVALID_EVENT', 'the subagent')
  const id = childId(info, call.id)
  const origin = await originOf(ctx, info, call.id, detail)
  const { metadata } = turn.data
  const { prompt: content, traceparent } = detail
  const { budget, others } = called.data
  let created = detail.fork
    ? await fork(ctx, parent.record, turn.data.turn, { id, origin })
    : undefined
  if (detail.isolated) {
    created ??= await createIdle(ctx, info, { id, origin })
    await isolation.copy(info, created.session)
  }
  await ctx.intake.submit({
    caller: { tenant: info.tenant },
    id,
    create: created ? undefined : { when: 'must', origin },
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
    receipts: [runReceipt(id, [SUBAGENT, info.uid, call.id])],
  })
}
