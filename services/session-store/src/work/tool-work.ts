import type { ResumeEvent, ToolWork } from '@drover/contracts/work'
import type { LoadedSession, OpenCall, SessionRecord } from '@drover/plugin/store'

/** Gathers everything that a worker needs to run a call. */
export async function toolWork(
  session: LoadedSession,
  { info, ledger }: SessionRecord,
  open: OpenCall,
): Promise<ToolWork> {
  const [call, turn, reply, ...resume] = await Promise.all([
    session.eventAt<'tool/call'>(open.seq),
    session.eventAt<'turn/start'>(ledger.turn),
    session.eventAt<'assistant/message'>(ledger.reply),
    ...open.resume.map((seq) => session.eventAt<ResumeEvent['type']>(seq)),
  ])
  const { principal, claims, traceparent } = turn.data
  return {
    session: info,
    call,
    arguments: reply.data.toolCalls.find(({ callId }) => callId === open.id)?.arguments ?? '',
    turn: turn.data.turn,
    principal,
    claims,
    metadata: turn.data.metadata && { ...info.metadata, ...turn.data.metadata },
    traceparent,
    resume,
    answer: open.answer,
    redelivered: open.deliveries > 1 || undefined,
    rolledBack: open.rolledBack && true,
  }
}
