import { useChat } from '@ai-sdk/react'
import {
  DefaultChatTransport,
  generateId,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  lastAssistantMessageIsCompleteWithToolCalls,
  type UIMessage,
} from 'ai'
import { useEffect, useEffectEvent, useState } from 'react'

/** The tools that run in the browser. */
const tools = [
  {
    name: 'local_time',
    description: "Get the customer's local time and time zone.",
    inputSchema: { type: 'object', properties: {} },
  },
]
const transport = new DefaultChatTransport({ body: { tools } })

interface SavedChat {
  id: string
  messages: UIMessage[]
}

/** `useChat`, kept in the browser's storage. It recovers from a reload or a lost connection. */
export function useSupportChat(customer: string) {
  const key = `chat of ${customer}`
  const [saved] = useState<SavedChat>(
    () => JSON.parse(localStorage.getItem(key) ?? 'null') ?? { id: generateId(), messages: [] },
  )

  const chat = useChat({
    ...saved,
    transport,
    onToolCall({ toolCall: { toolName, toolCallId } }) {
      if (toolName !== 'local_time') return
      const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
      const output = { time: new Date().toLocaleString(), timeZone }
      void chat.addToolOutput({ tool: toolName, toolCallId, output })
    },
    sendAutomaticallyWhen: (chat) =>
      lastAssistantMessageIsCompleteWithToolCalls(chat) ||
      lastAssistantMessageIsCompleteWithApprovalResponses(chat),
  })
  const { id, messages, error } = chat

  // Both are safe to repeat. A message that Drover already has starts no second turn, and a resumed
  // answer replaces the part of it that is on the screen.
  const recover = useEffectEvent(() => {
    if (messages.at(-1)?.role === 'user') void chat.sendMessage()
    else if (messages.length > 0) void chat.resumeStream()
  })
  useEffect(() => recover(), [])
  useEffect(() => {
    if (!isConnectionError(error)) return
    const timer = setTimeout(() => recover(), 500)
    return () => clearTimeout(timer)
  }, [error])
  useEffect(() => localStorage.setItem(key, JSON.stringify({ id, messages })), [key, id, messages])

  return {
    ...chat,
    isReconnecting: isConnectionError(error),
    /** `useChat`'s own `stop` only closes the connection, and the agent would go on. */
    stop: () => fetch(`/api/chat/${id}/stop`, { method: 'POST' }),
    startOver() {
      localStorage.removeItem(key)
      location.reload()
    },
  }
}

/** `fetch` throws a TypeError. Drover reports UNAVAILABLE while it restarts. */
function isConnectionError(error: Error | undefined): boolean {
  return error instanceof TypeError || !!error?.message.includes('UNAVAILABLE')
}
