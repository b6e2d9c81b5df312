import { type DynamicToolUIPart, getToolName, isToolUIPart, type ToolUIPart } from 'ai'
import { useSupportChat } from './use-support-chat.ts'

const LABELS: Record<string, string> = {
  list_orders: 'Look up your orders',
  refund_order: 'Refund order',
  local_time: 'Check your local time',
}
const STATES: Record<string, string> = {
  'output-available': 'Done',
  'output-error': 'Failed',
  'output-denied': 'Declined',
}

interface ToolProps {
  part: ToolUIPart | DynamicToolUIPart
  decide(verdict: { id: string; approved: boolean }): unknown
}

function Tool({ part, decide }: ToolProps) {
  const name = getToolName(part)
  const label = [LABELS[name] ?? name, ...Object.values(part.input ?? {})].join(' ')
  if (part.state !== 'approval-requested')
    return (
      <p className="tool">
        {label} <span>{STATES[part.state] ?? 'Working…'}</span>
      </p>
    )
  const { id } = part.approval
  return (
    <div className="approval">
      <strong>{label}?</strong>
      <button type="button" onClick={() => decide({ id, approved: false })}>
        Decline
      </button>
      <button type="button" className="primary" onClick={() => decide({ id, approved: true })}>
        Approve
      </button>
    </div>
  )
}

export function Chat({ customer }: { customer: string }) {
  const chat = useSupportChat(customer)
  const { messages, status, error, isReconnecting } = chat
  const isBusy = status === 'submitted' || status === 'streaming' || isReconnecting

  return (
    <>
      <main aria-busy={isBusy}>
        <div role="log">
          {messages.length === 0 && (
            <p className="hint">Ask where your order is, or ask for a refund.</p>
          )}
          {messages.map(({ id, role, parts }) => (
            <article key={id} className={role}>
              {parts.map((part, index) => {
                const key = `${id} ${index}`
                if (part.type === 'text') return <p key={key}>{part.text}</p>
                if (!isToolUIPart(part)) return null
                return <Tool key={key} part={part} decide={chat.addToolApprovalResponse} />
              })}
            </article>
          ))}
          {error && <p role="alert">{isReconnecting ? 'Reconnecting…' : error.message}</p>}
          {!isBusy && messages.length > 0 && (
            <nav>
              <button type="button" onClick={() => chat.regenerate()}>
                Answer again
              </button>
              <button type="button" onClick={chat.startOver}>
                New chat
              </button>
            </nav>
          )}
        </div>
      </main>
      <form
        className="composer"
        onSubmit={(event) => {
          event.preventDefault()
          if (isBusy) return
          void chat.sendMessage({ text: String(new FormData(event.currentTarget).get('text')) })
          event.currentTarget.reset()
        }}
      >
        <input name="text" aria-label="Message" placeholder="How can we help?" required />
        {isBusy ? (
          <button key="stop" type="button" onClick={chat.stop}>
            Stop
          </button>
        ) : (
          <button key="send" type="submit" className="primary">
            Send
          </button>
        )}
      </form>
    </>
  )
}
