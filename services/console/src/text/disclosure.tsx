import { ChevronRight } from 'lucide-react'
import { createContext, type ReactNode, use, useState } from 'react'
import './text.css'

/** What the reader has opened or closed, by id. It outlasts a row that scrolls out of a long list. */
export const Disclosed = createContext<Map<string, boolean> | undefined>(undefined)

interface Props {
  summary: ReactNode
  /** Under this id, the enclosing `Disclosed` remembers the reader's choice. */
  id?: string
  className?: string
  /** Whether it is open until the reader chooses. */
  open?: boolean
  children: ReactNode
}

/** A collapsible section. Its content is rendered only while it is open. */
export function Disclosure({ summary, id, className = '', open, children }: Props): ReactNode {
  const remembered = use(Disclosed)
  const [chosen, setChosen] = useState(id ? remembered?.get(id) : undefined)
  const isOpen = chosen ?? open ?? false
  const choose = (choice: boolean): void => {
    if (choice === isOpen) return
    setChosen(choice)
    if (id) remembered?.set(id, choice)
  }
  return (
    <details
      className={`disclosure ${className}`}
      open={isOpen}
      onToggle={(event) => choose(event.currentTarget.open)}
    >
      <summary>
        {summary}
        <ChevronRight className="disclosure-mark" />
      </summary>
      {isOpen && <div className="disclosure-body">{children}</div>}
    </details>
  )
}
