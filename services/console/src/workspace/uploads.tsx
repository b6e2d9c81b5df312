/** Uploads go on, and keep their report, when the person opens another view. */
import type { FileEntry, SessionHandle } from '@drover/client'
import { fewAtOnce } from '../shell/few-at-once.ts'
import { plural } from '../text/format.ts'
import { Button } from '../ui/button.tsx'
import { Dialog, openDialog } from '../ui/dialog.tsx'
import { explain } from '../ui/explain.ts'
import { Store } from '../ui/store.ts'
import { folderOf } from './paths.ts'

/** A file, and where in the workspace it goes. */
export interface Picked {
  file: File
  path: string
}

export interface Upload extends Picked {
  session: string
  status: 'waiting' | 'uploaded' | 'skipped' | 'failed'
  error?: string
}

const NAMED_CLASHES = 8

/** The uploads of this tab whose report has not been closed. Each is updated in place. */
export const uploads = new Store<readonly Upload[]>([])

addEventListener('beforeunload', (event) => {
  if (uploads.get().some(({ status }) => status === 'waiting')) event.preventDefault()
})

/** The files that would replace something. Only folders that exist are listed, once each. */
async function clashesOf(session: SessionHandle, files: readonly Picked[]): Promise<Picked[]> {
  const folders = new Map<string, Map<string, FileEntry>>()
  async function find(path: string): Promise<FileEntry | undefined> {
    const folder = folderOf(path)
    if (!folders.has(folder)) {
      const exists = !folder || (await find(folder))?.type === 'directory'
      const entries = exists ? await session.listFiles(folder) : []
      folders.set(folder, new Map(entries.map((entry) => [entry.path, entry])))
    }
    return folders.get(folder)?.get(path)
  }
  const clashes: Picked[] = []
  for (const file of files) {
    const found = await find(file.path)
    if (found && found.type !== 'directory') clashes.push(file)
  }
  return clashes
}

type Choice = 'replace' | 'skip' | 'cancel'

function askAbout(clashes: readonly Picked[], hasOthers: boolean): Promise<Choice> {
  return new Promise((resolve) =>
    openDialog((close) => {
      const choose = (choice: Choice) => (): void => {
        close()
        resolve(choice)
      }
      return (
        <Dialog
          role="alertdialog"
          title={`Replace ${plural(clashes.length, 'file')}?`}
          onClose={choose('cancel')}
        >
          <p className="muted">The workspace already has:</p>
          <ul>
            {clashes.slice(0, NAMED_CLASHES).map(({ path }) => (
              <li key={path}>
                <code>{path}</code>
              </li>
            ))}
            {clashes.length > NAMED_CLASHES && <li>and {clashes.length - NAMED_CLASHES} more</li>}
          </ul>
          <div className="actions">
            <Button autoFocus onPress={choose('cancel')}>
              Cancel
            </Button>
            {hasOthers && <Button onPress={choose('skip')}>Upload only the others</Button>}
            <Button variant="danger" onPress={choose('replace')}>
              Replace
            </Button>
          </div>
        </Dialog>
      )
    }),
  )
}

/** Asks before it replaces a file. One that fails does not stop the others. */
export async function upload(session: SessionHandle, files: readonly Picked[]): Promise<void> {
  const clashes = await clashesOf(session, files)
  const choice = clashes.length > 0 && (await askAbout(clashes, clashes.length < files.length))
  if (choice === 'cancel') return
  const skipped = new Set(choice === 'skip' ? clashes : [])
  const batch = files.map(
    (picked): Upload => ({
      file: picked.file,
      path: picked.path,
      session: session.id,
      status: skipped.has(picked) ? 'skipped' : 'waiting',
    }),
  )
  const paths = new Set(batch.map(({ path }) => path))
  const others = uploads.get().filter((old) => old.session !== session.id || !paths.has(old.path))
  uploads.set([...others, ...batch])

  const waiting = batch.filter(({ status }) => status === 'waiting')
  await fewAtOnce(waiting, async (item) => {
    try {
      // A file that has changed on disk would otherwise fail like an outage, and be retried.
      await item.file.slice(0, 1).bytes()
      await session.writeFile(item.path, item.file)
      item.status = 'uploaded'
    } catch (error) {
      item.status = 'failed'
      item.error = explain(error as Error)
    }
    uploads.set([...uploads.get()])
  })
}
