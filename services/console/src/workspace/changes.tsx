import { textOf } from '@drover/contracts/content'
import { Download, FileDiff, FileMinus, FilePlus } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import type { Log } from '../session/log.ts'
import { useApi } from '../shell/api.ts'
import type { Freshness } from '../shell/queries.ts'
import { Link, useParams, withParams } from '../shell/router.tsx'
import { DiffStat, FileDiffs } from '../text/diff.tsx'
import { download } from '../text/download.ts'
import { plural } from '../text/format.ts'
import { filesOf } from '../text/patch.ts'
import { IconButton } from '../ui/button.tsx'
import { Select } from '../ui/fields.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { VirtualList } from '../ui/virtual-list.tsx'
import { Inspector } from './inspector.tsx'

const ICONS = { added: FilePlus, deleted: FileMinus, changed: FileDiff }

interface Props {
  id: string
  log: Log
  turn: number
  freshness: Freshness
  tabs: ReactNode
}

/** What one turn changed: its files, and the diff of all of them or of the chosen one. */
export function Changes({ id, log, turn, freshness, tabs }: Props): ReactNode {
  const [{ file: chosen }, setParams] = useParams()
  const diff = useApi(
    ['diff', id, turn],
    (drover, request) => drover.session(id).diff(turn, request),
    turn === log.state.turns ? freshness : {},
  )
  const patch = diff.data
  const files = useMemo(() => (patch && filesOf(patch)) || [], [patch])
  const shown = files.filter(({ path }) => !chosen || path === chosen)
  const turns = [...log.outline.turns]
    .filter(([number, { madeCalls }]) => madeCalls || number === turn)
    .map(
      ([number, { messages }]) =>
        [`${number}`, `Turn ${number}: ${textOf(messages[0] ?? '').slice(0, 80)}`] as const,
    )

  return (
    <>
      <div className="workspace-list">
        <div className="workspace-bar row">
          {tabs}
          {patch && (
            <IconButton
              icon={Download}
              label="Download the patch"
              onPress={() => download(patch, `turn-${turn}.patch`)}
            />
          )}
        </div>
        <Select
          label="Turn"
          hideLabel
          options={turns.reverse()}
          value={`${turn}`}
          onChange={(number) => setParams({ turn: number, file: undefined })}
        />
        <Await of={diff}>
          {() =>
            files.length > 0 ? (
              <VirtualList
                label="Changed files"
                items={files}
                keyOf={({ path, change }) => `${change} ${path}`}
                rowHeight={30}
              >
                {(file) => {
                  const Icon = ICONS[file.change]
                  return (
                    <Link
                      className="workspace-entry row"
                      to={withParams({ file: file.path === chosen ? undefined : file.path })}
                      current={file.path === chosen}
                    >
                      <Icon role="img" aria-label={file.change} />
                      <span className="grow truncate" title={file.path}>
                        {file.path}
                      </span>
                      <DiffStat {...file} />
                    </Link>
                  )
                }}
              </VirtualList>
            ) : (
              <Empty icon={FileDiff} title="This turn changed no file" />
            )
          }
        </Await>
      </div>
      {files.length > 0 && (
        <Inspector title={chosen ?? `Turn ${turn} changed ${plural(files.length, 'file')}`}>
          <FileDiffs files={shown} />
        </Inspector>
      )}
    </>
  )
}
