/** What callers and plugins have said to the agent. */
import type { SessionHandle } from '@drover/client'
import type { Content } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import { FileText, Info, Pencil, RotateCcw } from 'lucide-react'
import type { ReactNode } from 'react'
import { useWrite } from '../shell/api.ts'
import { navigate } from '../shell/router.tsx'
import { Code } from '../text/code.tsx'
import { Images } from '../text/content.tsx'
import { Disclosure } from '../text/disclosure.tsx'
import { useLimited } from '../text/limited.tsx'
import { languageOf, nodes } from '../text/spans.tsx'
import { Button, CopyButton, IconButton } from '../ui/button.tsx'
import { FormDialog, openDialog } from '../ui/dialog.tsx'
import { TextField } from '../ui/fields.tsx'
import { fileIn, joinContent, splitContent } from './attachments.ts'
import type { ChatContext } from './context.ts'

/** A longer message goes in a box that scrolls. */
const LONG_MESSAGE = 5000
const SHOWN_DROPPED = 20

const SOURCES = new Map([
  ['job', 'The agent was told that a job ended'],
  ['structured-output', 'The agent was asked to correct its output'],
  ['repeat-reminder', 'The agent was told that it repeats itself'],
  ['subagent', 'The agent was told that it is a subagent'],
])

function Body({ session, content }: { session: SessionHandle; content: Content }): ReactNode {
  const { text, attached } = splitContent(content)
  const files = attached.map((part) => {
    const file = fileIn(part)
    return (
      file && (
        <Disclosure
          key={file.name}
          summary={
            <>
              <FileText />
              <span className="truncate">{file.name}</span>
            </>
          }
        >
          <Code text={file.text} language={languageOf(file.name)} />
        </Disclosure>
      )
    )
  })
  return (
    <>
      {text.length > LONG_MESSAGE ? <Code text={text} /> : text && <p>{text}</p>}
      {nodes(files)}
      <Images session={session} content={attached} />
    </>
  )
}

interface BubbleProps {
  session: SessionHandle
  content: Content
  /** The model has not seen it. */
  isUnread?: boolean
  /** The line below it. */
  children: ReactNode
}

export function Bubble({ session, content, isUnread, children }: BubbleProps): ReactNode {
  return (
    <div className="message" data-unread={isUnread || undefined}>
      <div className="bubble">
        <Body session={session} content={content} />
      </div>
      <div className="message-actions row">{children}</div>
    </div>
  )
}

/** The log is never rewritten, so an edit goes on in a fork from just before the turn. */
function edit(session: SessionHandle, before: number, content: Content): void {
  const { text, attached } = splitContent(content)
  const idempotencyKey = `edit-${Math.random()}`
  async function resend(form: FormData): Promise<void> {
    const edited = `${form.get('text')}`.replaceAll('\r\n', '\n')
    if (!edited.trim() && attached.length === 0) throw new Error('The message is empty.')
    const fork = await session.fork({ at: before, idempotencyKey })
    await fork.send(joinContent(edited, attached), { idempotencyKey: `${idempotencyKey}-send` })
    navigate(`/sessions/${fork.id}`)
  }
  openDialog((close) => (
    <FormDialog wide title="Edit and resend" action="Resend" onSubmit={resend} onClose={close}>
      <TextField
        autoFocus
        hideLabel
        name="text"
        label="Edited message"
        rows={8}
        defaultValue={text}
        description="It is sent in a fork, with the files as they were before it. This session stays as it is."
      />
    </FormDialog>
  ))
}

interface Props<Event> {
  chat: ChatContext
  event: Event
}

export function Message({ chat, event }: Props<SessionEvent<'user/message'>>): ReactNode {
  const { session, log, canFork } = chat
  const { id = '', content, source } = event.data
  if (source) {
    const label = SOURCES.get(source) ?? `Context from ${source}`
    return (
      <Disclosure
        id={`${event.seq}`}
        className="aside"
        summary={
          <>
            <Info />
            {label}
          </>
        }
      >
        <Body session={session} content={content} />
      </Disclosure>
    )
  }
  const turn = log.outline.openers.get(event.seq)
  const sent = log.outline.messages.get(id)
  return (
    <Bubble session={session} content={content}>
      <span className="truncate">{sent?.principal}</span>
      <CopyButton text={splitContent(content).text} label="Copy this text" />
      {canFork && turn && sent && (
        <IconButton
          icon={Pencil}
          label="Edit and resend"
          onPress={() => edit(session, turn.seq - 1, sent.content)}
        />
      )}
    </Bubble>
  )
}

/** Messages that the model never saw. They stay, and can be sent again. */
export function Dropped({ chat, event }: Props<SessionEvent<'inbox/dropped'>>): ReactNode {
  const { session, log, canSend } = chat
  const { messages, unsent } = log.outline
  const dropped = event.data.ids.flatMap((id) => messages.get(id) ?? [])
  const [shown, more] = useLimited(
    dropped.filter(({ source }) => !source),
    SHOWN_DROPPED,
    'message',
  )
  const resending = useWrite((_, { id, content }: { id: string; content: Content }) =>
    session.send(content, { idempotencyKey: `resend ${session.id} ${id}` }),
  )
  const why = event.data.reason === 'cancelled' ? 'the turn was stopped' : 'a plugin rejected it'
  return (
    <>
      {shown.map((message) => (
        <Bubble key={message.id} session={session} content={message.content} isUnread>
          {unsent.has(message.id) ? `Not delivered: ${why}` : 'Sent again'}
          {canSend && unsent.has(message.id) && (
            <Button variant="quiet" icon={RotateCcw} onPress={() => resending.mutate(message)}>
              Send again
            </Button>
          )}
        </Bubble>
      ))}
      {more}
    </>
  )
}
