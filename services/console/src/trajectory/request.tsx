import type { SessionHandle } from '@drover/client'
import { textOf } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import type { Message, ModelRequest } from '@drover/contracts/llm'
import { modelOf } from '@drover/session/usage'
import type { ReactNode } from 'react'
import { CallArguments } from '../chat/calls/call.tsx'
import { useApi } from '../shell/api.ts'
import { Code, Json } from '../text/code.tsx'
import { Images } from '../text/content.tsx'
import { TextDiff } from '../text/diff.tsx'
import { Disclosure } from '../text/disclosure.tsx'
import { plural } from '../text/format.ts'
import { useLimited } from '../text/limited.tsx'
import { nodes } from '../text/spans.tsx'
import { Notice } from '../ui/badge.tsx'
import { Await } from '../ui/states.tsx'

const HEADER = {
  route: 'Route',
  params: 'Parameters',
  system: 'System prompt',
  tools: 'Tools',
} as const
const SHOWN_MESSAGES = 50

const asText = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value, null, 2)
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)

function MessageView({
  message,
  session,
}: {
  message: Message
  session: SessionHandle
}): ReactNode {
  if (message.role !== 'assistant')
    return (
      <div className="request-message">
        <h3>
          {message.role === 'user'
            ? 'User'
            : `${message.isError ? 'Error' : 'Result'} of ${message.name}`}
        </h3>
        <Code text={textOf(message.content)} />
        <Images session={session} content={message.content} />
      </div>
    )
  return (
    <div className="request-message">
      <h3>Assistant</h3>
      {message.reasoning && (
        <Disclosure summary="Reasoning">
          <Code text={message.reasoning} />
        </Disclosure>
      )}
      {message.text && <Code text={message.text} />}
      {message.toolCalls.map(({ callId, name, arguments: json }) => (
        <div key={callId} className="request-message">
          <p className="muted">Calls {name}</p>
          <CallArguments name={name} arguments={json} />
        </div>
      ))}
    </div>
  )
}

function Messages({
  list,
  session,
}: {
  list: readonly Message[]
  session: SessionHandle
}): ReactNode {
  const [shown, more] = useLimited(list, SHOWN_MESSAGES, 'message')
  return (
    <div className="stack">
      {nodes(shown.map((message) => <MessageView message={message} session={session} />))}
      {more}
    </div>
  )
}

interface ComparedProps {
  session: SessionHandle
  request: ModelRequest
  before: ModelRequest | undefined
}

function Compared({ session, request, before }: ComparedProps): ReactNode {
  const { messages } = request
  const earlier = before?.messages ?? []
  const differs = earlier.findIndex((message, index) => !same(message, messages[index]))
  const kept = differs < 0 ? earlier.length : differs
  const removed = kept < earlier.length ? `, ${earlier.length - kept} taken out` : ''
  return (
    <>
      <p>
        To <strong>{modelOf(request.route)}</strong>, with {plural(messages.length, 'message')} and{' '}
        {plural(request.tools.length, 'tool')}.
        {before &&
          ` Since the request before: ${messages.length - kept} added${removed}, ${kept} unchanged.`}
      </p>
      {(Object.keys(HEADER) as (keyof typeof HEADER)[]).map((key) => {
        const isChanged = before !== undefined && !same(before[key], request[key])
        return (
          <Disclosure
            key={key}
            summary={`${HEADER[key]}${isChanged ? ' (changed)' : ''}`}
            open={isChanged}
          >
            {isChanged ? (
              <TextDiff before={asText(before[key])} after={asText(request[key])} />
            ) : (
              <Json value={request[key]} />
            )}
          </Disclosure>
        )
      })}
      {kept > 0 && (
        <Disclosure summary={`Unchanged messages (${kept})`}>
          <Messages list={messages.slice(0, kept)} session={session} />
        </Disclosure>
      )}
      <Messages list={messages.slice(kept)} session={session} />
      <Disclosure summary="As JSON">
        <Json value={request} />
      </Disclosure>
    </>
  )
}

function useRequest(id: string, event: SessionEvent | undefined) {
  // An id is free again after a delete, so the event's time tells two sessions apart.
  return useApi(
    ['request', id, event?.seq, event?.time],
    (drover, request) => drover.session(id).request(event?.seq ?? 0, request),
    { immutable: true, enabled: event !== undefined },
  )
}

interface Props {
  session: SessionHandle
  /** The reply, the failed attempt or the start of a summary. */
  event: SessionEvent
  previous: SessionEvent | undefined
}

/** One model request, compared with the one before it. */
export function RequestView({ session, event, previous }: Props): ReactNode {
  const request = useRequest(session.id, event)
  const before = useRequest(session.id, previous)
  const omitted =
    event.type === 'assistant/message' || event.type === 'assistant/attempt'
      ? event.data.omitted
      : undefined
  return (
    <>
      {event.type === 'assistant/attempt' && (
        <Notice tone="warning">
          Attempt {event.data.attempt} failed: {event.data.error.message}
        </Notice>
      )}
      {omitted && (
        <Notice tone="blue">
          <strong>The provider was sent less than this</strong>
          {omitted.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Notice>
      )}
      <Await of={previous && before.isPending ? before : request}>
        {(data) => <Compared session={session} request={data} before={before.data} />}
      </Await>
    </>
  )
}
