import type { FileEntry } from '@drover/client'
import { File, FileSymlink, Folder, FolderOpen } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import type { DropItem } from 'react-aria-components'
import { DropZone } from 'react-aria-components/DropZone'
import { useApi, useWrite } from '../shell/api.ts'
import type { Freshness } from '../shell/queries.ts'
import { Link, useParams, withParams } from '../shell/router.tsx'
import { bytes } from '../text/format.ts'
import { Await, Empty } from '../ui/states.tsx'
import { VirtualList } from '../ui/virtual-list.tsx'
import { Inspector } from './inspector.tsx'
import { folderOf, nameOf, pathIn } from './paths.ts'
import { Preview } from './preview.tsx'
import { UploadMenu } from './upload-menu.tsx'
import { UploadReport } from './upload-report.tsx'
import { type Picked, upload } from './uploads.tsx'

const ICONS = { directory: Folder, file: File, symlink: FileSymlink, other: File }

const collator = new Intl.Collator(undefined, { numeric: true })
const foldersFirst = (a: FileEntry, b: FileEntry): number =>
  Number(b.type === 'directory') - Number(a.type === 'directory') ||
  collator.compare(a.path, b.path)

async function* dropped(
  items: Iterable<DropItem> | AsyncIterable<DropItem>,
  folder: string,
): AsyncGenerator<Picked> {
  for await (const item of items) {
    if (item.kind === 'file') yield { file: await item.getFile(), path: pathIn(folder, item.name) }
    if (item.kind === 'directory') yield* dropped(item.getEntries(), pathIn(folder, item.name))
  }
}

const toFolder = (path: string): string => withParams({ path, file: undefined })

function Crumbs({ folder }: { folder: string }): ReactNode {
  const paths = folder
    ? folder.split('/').map((_, end, names) => names.slice(0, end + 1).join('/'))
    : []
  return (
    <nav aria-label="Folder" className="workspace-crumbs grow">
      {['', ...paths].map((path) => (
        <Fragment key={path}>
          {path && ' / '}
          <Link to={toFolder(path)} current={path === folder}>
            {nameOf(path) || 'workspace'}
          </Link>
        </Fragment>
      ))}
    </nav>
  )
}

interface Props {
  id: string
  freshness: Freshness
  canChange: boolean
  /** The links between the files and the changes. */
  tabs: ReactNode
}

/** A folder of the workspace, and the chosen file. */
export function Files({ id, freshness, canChange, tabs }: Props): ReactNode {
  const [{ file: chosen, path }] = useParams()
  const folder = chosen ? folderOf(chosen) : (path ?? '')
  const listing = useApi(
    ['files', id, folder],
    async (drover, request) =>
      (await drover.session(id).listFiles(folder, request)).sort(foldersFirst),
    // Another person's upload has no event.
    { ...freshness, poll: true },
  )
  const uploading = useWrite(async (drover, files: Picked[] | AsyncIterable<Picked>) =>
    upload(drover.session(id), await Array.fromAsync(files)),
  )
  const file = listing.data?.find((entry) => entry.path === chosen)

  const row = ({ path, type, size }: FileEntry): ReactNode => {
    const Icon = ICONS[type]
    const to = type === 'directory' ? toFolder(path) : withParams({ path: folder, file: path })
    return (
      <Link className="workspace-entry row" to={to} current={path === chosen}>
        <Icon />
        <span className="grow truncate">{nameOf(path)}</span>
        {type === 'file' && <span className="muted small">{bytes(size)}</span>}
      </Link>
    )
  }
  return (
    <>
      <DropZone
        className="workspace-list"
        aria-label="Drop files to upload them"
        isDisabled={!canChange}
        onDrop={({ items }) => uploading.mutate(dropped(items, folder))}
      >
        <div className="workspace-bar row">
          {tabs}
          {canChange && (
            <UploadMenu
              label="Upload"
              onPick={(files) =>
                uploading.mutate(
                  files.map((picked) => ({ ...picked, path: pathIn(folder, picked.path) })),
                )
              }
            />
          )}
        </div>
        <Crumbs folder={folder} />
        <Await of={listing}>
          {(entries) =>
            entries.length > 0 ? (
              <VirtualList
                key={folder}
                label="Files"
                items={entries}
                keyOf={(entry) => entry.path}
                rowHeight={30}
                remember={`files ${id} ${folder}`}
              >
                {row}
              </VirtualList>
            ) : (
              <Empty icon={FolderOpen} title="This folder is empty">
                {canChange && 'Drop files or folders here.'}
              </Empty>
            )
          }
        </Await>
        <UploadReport session={id} onRetry={uploading.mutate} />
      </DropZone>
      {file ? (
        <Preview id={id} file={file} freshness={freshness} canChange={canChange} />
      ) : chosen ? (
        <Inspector title={chosen}>
          <Await of={listing}>
            {() => <Empty icon={File} title="This file is not in the workspace" />}
          </Await>
        </Inspector>
      ) : (
        <div className="workspace-inspector">
          <Empty icon={File} title="Choose a file to see it" />
        </div>
      )}
    </>
  )
}
