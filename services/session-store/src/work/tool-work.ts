import type { ResumeEvent, ToolWork } from '@drover/contracts/work'
import type { OpenCall, SessionRecord } from '@drover/plugin/persistence'
import type { Entry } from '../log/entry.ts'

/** All that a worker needs to run a call. */
export async function toolWork(
  entry: Entry,
  { info, ledger }: SessionRecord,
  open: OpenCall,
): Promise<ToolWork> {
  const [call, turn, reply, ...resume] = await Promise.all([
    entry.eventAt<'tool/call'>(open.seq),
    entry.eventAt<'turn/start'>(ledger.turn),
    entry.eventAt<'assistant/message'>(ledger.reply),
    ...open.resume.map((seq) => entry.eventAt<ResumeEvent['type']>(seq)),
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
  }
}
