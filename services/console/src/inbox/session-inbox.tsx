import { type PointerEvent, type ReactNode, useRef, useState } from 'react'
import { useSigned } from '../shell/signed.ts'
import { Button } from '../ui/button.tsx'
import { Item } from './item.tsx'
import { useItem, useQueue } from './queries.ts'
import { nextWaiting, type Row } from './queue.ts'

interface SlotProps {
  session: string
  id: string
  rows: readonly Row[]
  onShow(id: string | undefined): void
}

function Slot({ session, id, rows, onShow }: SlotProps): ReactNode {
  const { me } = useSigned()
  const { data: item, error } = useItem(id)
  const others = rows.filter((row) => !row.isSettled && row.id !== id).length
  const showNext = (): void => onShow(nextWaiting(rows, id)?.id)
  // Someone who has decided, and then moves the mouse off the card, is done with it. A card that
  // shrinks away from a resting mouse stays.
  const hasMoved = useRef(false)
  const onPointerMove = ({ pointerType }: PointerEvent): void => {
    hasMoved.current = pointerType === 'mouse' && item?.outcome?.principal === me.principal
  }
  return (
    <div
      className="inbox-slot"
      onPointerMove={onPointerMove}
      onPointerLeave={() => hasMoved.current && showNext()}
    >
      <Item
        id={id}
        chat={session}
        navigation={
          others > 0 ? (
            <Button variant={item?.outcome ? 'primary' : 'quiet'} onPress={showNext}>
              Next ({others})
            </Button>
          ) : (
            (item?.outcome || error) && <Button onPress={showNext}>Dismiss</Button>
          )
        }
      />
    </div>
  )
}

/**
 * The approvals and questions of a session and its subagents, one at a time. Only the person's own
 * action replaces the one that is shown, so no call can slide under the pointer.
 */
export function SessionInbox({ session }: { session: string }): ReactNode {
  const { rows } = useQueue(session)
  const [shown, setShown] = useState<{ id?: string; left?: string }>({})
  const first = shown.id ? undefined : nextWaiting(rows, shown.left)
  if (first) setShown({ id: first.id })
  if (!shown.id) return null
  const { id } = shown
  return (
    <Slot
      key={id}
      session={session}
      id={id}
      rows={rows}
      onShow={(next) => setShown({ id: next, left: id })}
    />
  )
}
