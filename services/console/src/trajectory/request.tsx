import type { SessionHandle } from '@drover/client'
import { textOf } from '@drover/contracts/content'
import type { Message, ModelRequest } from '@drover/contracts/llm'
import { createElement, type ReactNode } from 'react'
import { Await, useLoad } from '../shell/data.tsx'
import { Code, Disclosure, Json } from '../text/code.tsx'

const HEADER = {
  route: 'Route',
  params: 'Parameters',
  system: 'System prompt',
  tools: 'Tools',
} as const

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)

function messages(list: readonly Message[]): ReactNode {
  return list.map((message, key) =>
    createElement(
      'div',
      { key },
      <p className="muted">{message.role === 'tool' ? `tool · ${message.name}` : message.role}</p>,
      message.role === 'assistant' ? (
        <Json value={{ ...message, role: undefined }} />
      ) : (
        <Code text={textOf(message.content)} />
      ),
    ),
  )
}

function Compared({
  request,
  before,
}: {
  request: ModelRequest
  before: ModelRequest | undefined
}): ReactNode {
  const earlier = before?.messages ?? []
  const differs = earlier.findIndex((message, index) => !same(message, request.messages[index]))
  const kept = differs < 0 ? earlier.length : differs
  const keys = Object.keys(HEADER) as (keyof typeof HEADER)[]
  const changed = before ? keys.filter((key) => !same(before[key], request[key])) : []
  const changes = [
    `${request.messages.length - kept} added`,
    ...(kept < earlier.length ? [`${earlier.length - kept} taken out`] : []),
    `${kept} unchanged`,
    changed.length > 0
      ? `new ${changed.map((key) => HEADER[key].toLowerCase()).join(', ')}`
      : 'same route, prompt and tools',
  ]
  return (
    <>
      <p>
        {before
          ? `Messages since the request before: ${changes.join(', ')}.`
          : "This is the session's first request."}
      </p>
      {keys.map((key) => (
        <Disclosure
          key={key}
          className="aside"
          summary={`${HEADER[key]}${changed.includes(key) ? ' (changed)' : ''}`}
          open={changed.includes(key)}
        >
          <Json value={request[key]} />
          {changed.includes(key) && (
            <Disclosure summary="Before">
              <Json value={before?.[key]} />
            </Disclosure>
          )}
        </Disclosure>
      ))}
      {kept > 0 && (
        <Disclosure className="aside" summary={`Unchanged messages (${kept})`}>
          {messages(request.messages.slice(0, kept))}
        </Disclosure>
      )}
      {messages(request.messages.slice(kept))}
      <Disclosure className="aside" summary="As JSON">
        <Json value={request} />
      </Disclosure>
    </>
  )
}

/** Shows the model request for the reply at `seq`, compared with the one at `previous`. */
export function RequestView({
  session,
  seq,
  previous,
}: {
  session: SessionHandle
  seq: number
  previous?: number
}): ReactNode {
  const loaded = useLoad(`${seq}`, (signal) =>
    Promise.all([
      session.request(seq, { signal }),
      previous ? session.request(previous, { signal }) : undefined,
    ]),
  )
  return (
    <Await of={loaded}>
      {([request, before]) => <Compared request={request} before={before} />}
    </Await>
  )
}
