import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '../ui/badge.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { useStore } from '../ui/store.ts'
import { VirtualList } from '../ui/virtual-list.tsx'
import { type Picked, type Upload, uploads } from './uploads.tsx'

/** In the order in which they are listed, so a failure is never out of sight. */
const STATUSES: readonly [Upload['status'], label: string, Tone?][] = [
  ['failed', 'Failed', 'danger'],
  ['waiting', 'Waiting', 'blue'],
  ['skipped', 'Skipped'],
  ['uploaded', 'Uploaded', 'accent'],
]

/** What became of each file that this tab has uploaded to the session. */
export function UploadReport({
  session,
  onRetry,
}: {
  session: string
  onRetry(files: Picked[]): void
}): ReactNode {
  const own = useStore(uploads).filter((item) => item.session === session)
  if (own.length === 0) return null
  const groups = Object.groupBy(own, ({ status }) => status)
  const counts = STATUSES.flatMap(([status]) =>
    groups[status] ? `${groups[status].length} ${status}` : [],
  )
  const { failed, waiting } = groups
  const close = (): void => uploads.set(uploads.get().filter((item) => item.session !== session))
  return (
    <div className="upload-report">
      <div className="row">
        <strong className="grow" role="status">
          {counts.join(', ')}
        </strong>
        {failed && !waiting && <Button onPress={() => onRetry(failed)}>Try again</Button>}
        {!waiting && <IconButton icon={X} label="Close the report" onPress={close} />}
      </div>
      <VirtualList
        label="Uploads"
        items={STATUSES.flatMap(([status]) => groups[status] ?? [])}
        keyOf={({ path }) => path}
        rowHeight={28}
      >
        {({ path, status, error }) => {
          const [, label, tone] = STATUSES.find(([known]) => known === status) ?? []
          return (
            <div className="upload">
              <span className="truncate" title={path}>
                {path}
              </span>
              <Badge tone={tone}>{label}</Badge>
              {error && <p className="muted small">{error}</p>}
            </div>
          )
        }}
      </VirtualList>
    </div>
  )
}
