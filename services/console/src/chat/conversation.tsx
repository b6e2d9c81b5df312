import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown } from 'lucide-react'
import {
  type MouseEvent,
  type ReactNode,
  type Ref,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react'
import { Disclosed } from '../text/disclosure.tsx'
import { IconButton } from '../ui/button.tsx'
import { ScrollRegion } from '../ui/scroll-region.tsx'
import type { ChatContext } from './context.ts'
import { EntryView } from './entries.tsx'
import { Tail } from './tail.tsx'

/** A conversation of up to this many entries is drawn whole, so the browser can search all of it. */
const WHOLE_ENTRIES = 100
const ENTRY_HEIGHT = 56
/** A reader who is this near to the end follows it as it grows. */
const END_PIXELS = 48
const HOLD_MS = 500

export interface ConversationHandle {
  showEnd(): void
  showCall(callId: string): void
}

/** The transcript, of which only the entries in view are drawn. */
export function Conversation({
  chat,
  ref,
}: {
  chat: ChatContext
  ref: Ref<ConversationHandle>
}): ReactNode {
  const { entries } = chat.log.transcript
  const scroller = useRef<HTMLElement>(null)
  const [disclosed] = useState(() => new Map<string, boolean>())
  // What the reader opens must grow downwards, though they are at the end.
  const [isHeld, setHeld] = useState(false)
  const hold = ({ target }: MouseEvent): void => {
    if (!(target as Element).closest('summary')) return
    setHeld(true)
    setTimeout(() => setHeld(false), HOLD_MS)
  }
  const virtualizer = useVirtualizer({
    // The last row is what is happening now.
    count: entries.length + 1,
    getScrollElement: () => scroller.current,
    estimateSize: () => ENTRY_HEIGHT,
    overscan: entries.length <= WHOLE_ENTRIES ? WHOLE_ENTRIES : 8,
    anchorTo: isHeld ? 'start' : 'end',
    followOnAppend: true,
    scrollEndThreshold: END_PIXELS,
    useFlushSync: false,
  })
  useLayoutEffect(() => virtualizer.scrollToEnd(), [virtualizer])
  useImperativeHandle(ref, () => ({
    showEnd: () => virtualizer.scrollToEnd(),
    showCall(callId) {
      const index = entries.findLastIndex((entry) => 'callId' in entry && entry.callId === callId)
      virtualizer.scrollToIndex(index, { align: 'center' })
    },
  }))
  const rows = virtualizer.getVirtualItems()
  const isAway = (virtualizer.range?.endIndex ?? Infinity) < entries.length - 1

  return (
    <div className="conversation">
      <ScrollRegion ref={scroller} className="scroll" label="Conversation" onClickCapture={hold}>
        <div className="conversation-rows" style={{ height: virtualizer.getTotalSize() }}>
          <div style={{ translate: `0 ${rows[0]?.start ?? 0}px` }}>
            <Disclosed value={disclosed}>
              {rows.map(({ key, index }) => {
                const entry = entries[index]
                return (
                  <div
                    key={key}
                    ref={virtualizer.measureElement}
                    data-index={index}
                    className="entry"
                  >
                    {entry ? (
                      <EntryView chat={chat} entry={entry} index={index} />
                    ) : (
                      <Tail chat={chat} />
                    )}
                  </div>
                )
              })}
            </Disclosed>
          </div>
        </div>
      </ScrollRegion>
      {isAway && (
        <IconButton
          className="to-end"
          icon={ArrowDown}
          label="Go to the end"
          onPress={() => virtualizer.scrollToEnd()}
        />
      )}
    </div>
  )
}
