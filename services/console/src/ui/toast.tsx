import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  Text,
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastQueue as ToastQueue,
  UNSTABLE_ToastRegion as ToastRegion,
} from 'react-aria-components/Toast'
import { Button } from './button.tsx'
import { explain } from './explain.ts'

const queue = new ToastQueue<string | Error>({ maxVisibleToasts: 3 })

/** Reports an outcome that has no place in the page. An error stays until it is closed. */
export function toast(outcome: string | Error): void {
  queue.add(outcome, { timeout: outcome instanceof Error ? undefined : 5000 })
}

export function Toasts(): ReactNode {
  return (
    <ToastRegion queue={queue} className="toasts">
      {({ toast }) => (
        <Toast
          toast={toast}
          className="toast row"
          data-tone={toast.content instanceof Error ? 'danger' : undefined}
        >
          <ToastContent className="grow">
            <Text slot="title">
              {toast.content instanceof Error ? explain(toast.content) : toast.content}
            </Text>
          </ToastContent>
          <Button slot="close" variant="quiet" className="icon" icon={X} />
        </Toast>
      )}
    </ToastRegion>
  )
}
