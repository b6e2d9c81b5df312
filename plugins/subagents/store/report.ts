import type { EventData } from '@drover/contracts/events'
import type { SessionInfo } from '@drover/contracts/sessions'
import { TODO_WRITE } from '@drover/contracts/todos'
import { type Persistence, readEvents } from '@drover/plugin/store'

type Reply = Pick<EventData<'assistant/message'>, 'text' | 'toolCalls'>

/** How many of a child's last replies may hold its report. */
const MAX_REPLIES = 12
/** Text beside a tool call that is shorter than this only announces the call. */
const MIN_REPORT_LENGTH = 160
/** A short sign-off that points to something said before. */
const REFERS_BACK = /^.{0,160}\b(above|earlier|previous (message|reply))\b.{0,160}$/is

/**
 * A child's report, given its replies in order. Models often report, tidy up and then sign off, so
 * the last reply is not enough. The report is all that the child said after its last real work.
 * Its longest earlier reply is put first if that says more, or if the rest only points to it.
 */
export function reportOf(replies: readonly Reply[]): string {
  const texts = replies.map(({ text }) => text).map((text) => (/\S/.test(text) ? text : ''))
  const lastWork = replies.findLastIndex(({ toolCalls }) =>
    toolCalls.some(({ name }) => name !== TODO_WRITE),
  )
  const closing = [...new Set(texts.slice(lastWork + 1))].filter(Boolean).join('\n\n')
  const longest = texts
    .slice(0, lastWork + 1)
    .reduce((best, text) => (text.length >= best.length ? text : best), '')
  if (!closing || !longest) return closing || longest
  const saysMore = longest.length > Math.max(closing.length, MIN_REPORT_LENGTH)
  return saysMore || REFERS_BACK.test(closing) ? `${longest}\n\n${closing}` : closing
}

/** Reads the report of the turn that ended at the seq `until`. */
export async function readReport(
  persistence: Persistence,
  child: SessionInfo,
  until: number | undefined,
): Promise<string> {
  const replies: Reply[] = []
  for await (const event of readEvents(persistence, child, {
    until,
    types: ['assistant/message', 'turn/start'],
    newestFirst: true,
    pageSize: MAX_REPLIES,
  })) {
    if (event.type === 'turn/start' || replies.unshift(event.data) === MAX_REPLIES) break
  }
  return reportOf(replies)
}
