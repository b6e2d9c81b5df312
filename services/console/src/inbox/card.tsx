/** The frame that approvals and questions share: what is asked, in context, above a fixed footer. */
import { ApiError, type InboxItem } from '@drover/client'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { Link } from '../shell/router.tsx'
import { Disclosure } from '../text/disclosure.tsx'
import { nodes } from '../text/spans.tsx'
import { Badge, Notice } from '../ui/badge.tsx'
import { ScrollRegion } from '../ui/scroll-region.tsx'
import { Failure } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { describeOutcome, STATUSES } from './outcome.ts'
import './inbox.css'

/** A press this soon after a card appears was aimed at whatever was there before it. */
const ARMING_MS = 400

/** False for the first moment of a card's life. */
export function useArmed(): boolean {
  const [isArmed, setArmed] = useState(false)
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS)
    return () => clearTimeout(timer)
  }, [])
  return isArmed
}

export interface ItemProps {
  item: InboxItem
  /** The session whose chat the card is in. Unset in the inbox, where it has shortcuts. */
  chat?: string
  /** Controls that lead to another item. They stay far from those that decide. */
  navigation: ReactNode
}

interface CardProps extends ItemProps {
  heading: string
  error: Error | null
  /** What goes above the controls, such as a field. */
  above?: ReactNode
  controls: ReactNode
  children: ReactNode
}

function Context({ item }: { item: InboxItem }): ReactNode {
  const { messages, reply } = item
  const said = (text: string): ReactNode => <p className="inbox-said">{text}</p>
  return (
    <>
      {messages.length > 0 && (
        <Disclosure summary="The request" open={messages.join().length < 600}>
          {nodes(messages.map(said))}
        </Disclosure>
      )}
      {reply.trim() && (
        <Disclosure summary="The agent said" open={reply.length < 600}>
          {said(reply)}
        </Disclosure>
      )}
    </>
  )
}

/** Goes last in what scrolls, and says so for as long as the end is out of sight. */
function MoreBelow(): ReactNode {
  const end = useRef<HTMLDivElement>(null)
  const [isHidden, setHidden] = useState(false)
  useEffect(() => {
    const element = end.current as HTMLDivElement
    const observer = new IntersectionObserver((seen) => setHidden(!seen.at(-1)?.isIntersecting), {
      root: element.parentElement,
    })
    observer.observe(element)
    return () => observer.disconnect()
  }, [])
  return (
    <>
      <div ref={end} className="inbox-end" />
      <div className="inbox-more">{isHidden && <Badge tone="warning">More below</Badge>}</div>
    </>
  )
}

export function Card(props: CardProps): ReactNode {
  const { item, chat, navigation, heading, error, above, controls, children } = props
  const { outcome } = item
  const isLate = outcome && error instanceof ApiError && error.status === 409
  const isElsewhere = chat !== item.session
  // The control that had the focus goes away with the outcome, so the way onwards takes it.
  const onwards = useRef<HTMLDivElement>(null)
  const hadFocus = useRef(false)
  const isSettled = outcome !== undefined
  useEffect(() => {
    if (isSettled && hadFocus.current && document.activeElement === document.body)
      onwards.current?.querySelector<HTMLElement>('button:last-child')?.focus()
  }, [isSettled])
  return (
    <article
      onFocusCapture={() => {
        hadFocus.current = true
      }}
      className="inbox-card"
      aria-label={heading}
    >
      <header>
        <h2>{heading}</h2>
        <p className="inbox-facts muted">
          {isElsewhere && (
            <Link className="truncate" to={`/sessions/${item.session}`}>
              {item.title || item.session}
            </Link>
          )}
          {isElsewhere && <span>Agent {item.agent}</span>}
          {item.principal && <span>for {item.principal}</span>}
          <span>
            asked <Time at={item.askedAt} />
          </span>
          {item.expiresAt && !outcome && (
            <span>
              expires <Time at={item.expiresAt} />
            </span>
          )}
        </p>
      </header>
      {!(chat && outcome) && (
        <ScrollRegion className="inbox-body scroll stack" label="Details">
          {isElsewhere && <Context item={item} />}
          {children}
          <MoreBelow />
        </ScrollRegion>
      )}
      <footer className="stack">
        {error && !outcome && <Failure error={error} />}
        {isLate && <Notice tone="danger">Yours came too late, and changed nothing.</Notice>}
        {!outcome && above}
        <div className="row inbox-controls">
          <div ref={onwards} className="row">
            {navigation}
          </div>
          <div className="row grow" role="status">
            {outcome && (
              <Notice tone={STATUSES[outcome.status].tone}>{describeOutcome(outcome)}</Notice>
            )}
          </div>
          {!outcome && controls}
        </div>
      </footer>
    </article>
  )
}
