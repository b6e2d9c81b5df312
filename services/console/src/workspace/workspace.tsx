import type { FileEntry, SessionHandle } from '@drover/client'
import { type ReactNode, useRef, useState } from 'react'
import type { Log } from '../session/log.ts'
import { Await, useAction, useLoad } from '../shell/data.tsx'
import { Link, navigate, useLocation } from '../shell/router.tsx'
import { Code } from '../text/code.tsx'
import { Picture } from '../text/content.tsx'
import { bytes } from '../text/format.ts'

const PREVIEW_BYTES = 5 * 1024 * 1024
const IMAGE = /\.(png|jpe?g|gif|webp)$/i
/** The data of a binary file in a patch. Its lines have no spaces, unlike the next file's header. */
const BINARY_DATA = /^GIT binary patch\n(?:literal \d+\n[^ ]*\n\n)+/gm

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

async function download(session: SessionHandle, path: string): Promise<void> {
  const href = URL.createObjectURL(
    new Blob([await session.readFile(path)], { type: 'application/octet-stream' }),
  )
  Object.assign(document.createElement('a'), { href, download: nameOf(path) }).click()
  URL.revokeObjectURL(href)
}

function Preview({
  session,
  file: { path, size },
  version,
}: {
  session: SessionHandle
  file: FileEntry
  version: string
}): ReactNode {
  const { busy, failure, act } = useAction()
  const loaded = useLoad(`${path} ${version}`, async (signal) => {
    const data = size > PREVIEW_BYTES ? undefined : await session.readFile(path, { signal })
    return { data, text: await data?.text() }
  })
  return (
    <>
      <div className="row">
        <h2 className="grow">{path}</h2>
        <button type="button" disabled={busy} onClick={() => act(() => download(session, path))}>
          Download
        </button>
      </div>
      {failure}
      <Await of={loaded}>
        {({ data, text }) => {
          if (data && IMAGE.test(path)) return <Picture data={data} type="image/png" alt={path} />
          if (text === undefined || text.includes('\0'))
            return <p className="empty">This file is too large to show, or is not text.</p>
          return text ? <Code text={text} /> : <p className="empty">This file is empty.</p>
        }}
      </Await>
    </>
  )
}

function TurnDiff({ session, turn }: { session: SessionHandle; turn: number }): ReactNode {
  const loaded = useLoad(`${turn}`, (signal) => session.diff(turn, { signal }))
  return (
    <>
      <h2>What turn {turn} changed</h2>
      <Await of={loaded}>
        {(patch) =>
          patch ? (
            <Code look="diff" text={patch.replace(BINARY_DATA, 'Binary file\n')} />
          ) : (
            <p className="empty">No file changed.</p>
          )
        }
      </Await>
    </>
  )
}

export function Workspace({ session, log }: { session: SessionHandle; log: Log }): ReactNode {
  const { pathname, searchParams } = useLocation()
  const [folder, chosen, turn] = [
    searchParams.get('path') ?? '',
    searchParams.get('file'),
    Number(searchParams.get('turn')),
  ]
  const to = (query: Record<string, string>): string =>
    `${pathname}?${new URLSearchParams({ path: folder, ...query })}`
  const [uploads, setUploads] = useState(0)
  const ended = log.state.turns - (log.state.turn ? 1 : 0)
  const version = `${uploads} ${ended}`
  const listing = useLoad(
    `${folder} ${version}`,
    (signal) => session.listFiles(folder, { signal }),
    log.state.turn ? 2000 : undefined,
  )
  const file = listing.value?.find(({ path }) => path === chosen)
  const picker = useRef<HTMLInputElement>(null)
  const { busy, failure, act } = useAction()
  const upload = (input: HTMLInputElement): Promise<void> =>
    act(async () => {
      for (const file of input.files ?? [])
        await session.writeFile(folder ? `${folder}/${file.name}` : file.name, file)
      input.value = ''
      setUploads(uploads + 1)
    })

  return (
    <div className="workspace">
      <section aria-label="Files" className="files">
        <div className="row">
          <h2 className="grow">/{folder}</h2>
          <input
            ref={picker}
            hidden
            type="file"
            multiple
            onChange={(event) => upload(event.target)}
          />
          <button type="button" disabled={busy} onClick={() => picker.current?.click()}>
            Upload
          </button>
        </div>
        {failure}
        {folder && (
          <Link to={to({ path: folder.slice(0, Math.max(0, folder.lastIndexOf('/'))) })}>
            Up one folder
          </Link>
        )}
        <Await of={listing}>
          {(entries) =>
            entries.length === 0 ? (
              <p className="empty">This folder is empty.</p>
            ) : (
              entries.map(({ path, type, size }) => (
                <Link
                  key={path}
                  to={to(type === 'directory' ? { path } : { file: path })}
                  current={path === chosen}
                >
                  <span className="grow">
                    {type === 'directory' ? `${nameOf(path)}/` : nameOf(path)}
                  </span>
                  {type === 'file' && <span className="muted">{bytes(size)}</span>}
                </Link>
              ))
            )
          }
        </Await>
        {ended > 0 && (
          <select
            aria-label="Show what a turn changed"
            value={turn || ''}
            onChange={(event) => navigate(to({ turn: event.target.value }))}
          >
            <option value="">Changes by turn…</option>
            {Array.from({ length: ended }, (_, index) => ended - index).map((number) => (
              <option key={number} value={number}>
                Turn {number}
              </option>
            ))}
          </select>
        )}
      </section>
      <section aria-label="Preview" className="inspector">
        {turn ? (
          <TurnDiff session={session} turn={turn} />
        ) : file ? (
          <Preview session={session} file={file} version={version} />
        ) : (
          <p className="empty">Choose a file, or a turn.</p>
        )}
      </section>
    </div>
  )
}
