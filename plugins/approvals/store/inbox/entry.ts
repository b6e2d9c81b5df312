import { APPROVAL, type ParkedCall } from '@drover/contracts/approvals'
import type { EventData } from '@drover/contracts/events'
import type { InboxEntry } from '@drover/contracts/inbox'
import { parseJson, stringifyJson } from '@drover/contracts/json'
import { QUESTION, QuestionDetail } from '@drover/contracts/questions'

const PREVIEW_CHARS = 160

function previewOf(values: readonly unknown[]): string {
  return values
    .map((value) => (typeof value === 'string' ? value : stringifyJson(value)))
    .join(' · ')
    .slice(0, PREVIEW_CHARS)
    .toWellFormed()
}

/** Any tool may park under the kind `question`, so its detail may hold anything. */
export function questionsOf(detail: unknown): Partial<QuestionDetail> {
  return QuestionDetail.safeParse(detail).data ?? {}
}

/** The line of an approval or a question in a list. */
export function entryOf(
  { id, kind, session, askedAt, detail }: ParkedCall,
  { title, agent }: { title: string; agent: string },
): InboxEntry {
  const common = { id, session, title, agent, askedAt }
  if (kind !== APPROVAL) {
    const { questions = [], expiresAt } = questionsOf(detail)
    const preview = previewOf(questions.map(({ question }) => question))
    return { ...common, kind: QUESTION, preview, expiresAt }
  }
  const { name, arguments: json, principal, expiresAt } = detail as EventData<'approval/asked'>
  const preview = previewOf(Object.values(parseJson<object | null>(json) ?? {}))
  return { ...common, kind: APPROVAL, name, preview, principal, expiresAt }
}
