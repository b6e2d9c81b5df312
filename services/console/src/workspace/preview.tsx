import type { FileEntry } from '@drover/client'
import { Download, File, FileQuestionMark, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useApi, useWrite } from '../shell/api.ts'
import type { Freshness } from '../shell/queries.ts'
import { navigate, withParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Code } from '../text/code.tsx'
import { decodeFile, imageTypeOf } from '../text/decode.ts'
import { download } from '../text/download.ts'
import { bytes } from '../text/format.ts'
import { Picture } from '../text/picture.tsx'
import { languageOf } from '../text/spans.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { confirm } from '../ui/dialog.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { Inspector } from './inspector.tsx'
import { nameOf } from './paths.ts'

const PREVIEW_BYTES = 5 * 1024 * 1024
/** A larger file is not worth downloading again when nothing says that it has changed. */
const POLLED_BYTES = 256 * 1024

interface Props {
  id: string
  file: FileEntry
  freshness: Freshness
}

function Content({ id, file: { path, size }, freshness }: Props): ReactNode {
  const content = useApi(
    ['file', id, path, size],
    async (drover, request) => {
      const blob = await drover.session(id).readFile(path, request)
      const data = await blob.bytes()
      const type = imageTypeOf(data)
      return type ? { image: { data: blob, type } } : { text: decodeFile(data) }
    },
    { ...freshness, keepPrevious: true, poll: size <= POLLED_BYTES },
  )
  return (
    <Await of={content}>
      {({ image, text }) => {
        if (image) return <Picture {...image} alt={path} />
        if (text === '') return <Empty icon={File} title="This file is empty" />
        if (text) return <Code text={text} language={languageOf(path)} firstLine={1} full />
        return (
          <Empty icon={FileQuestionMark} title="This file is not text">
            Download it to open it.
          </Empty>
        )
      }}
    </Await>
  )
}

/** One file, as the workspace has it now. It is only ever shown as text or as a raster image. */
export function Preview({ canChange, ...props }: Props & { canChange: boolean }): ReactNode {
  const { drover } = useSigned()
  const session = drover.session(props.id)
  const { path, size } = props.file
  const saving = useWrite(async () => download(await session.readFile(path), nameOf(path)))
  const remove = (): unknown =>
    confirm({
      title: `Delete “${nameOf(path)}”?`,
      body: 'It is removed from the workspace.',
      action: 'Delete',
      async run() {
        await session.deleteFile(path)
        navigate(withParams({ file: undefined }), { replace: true })
      },
    })
  const actions = (
    <>
      <span className="muted">{bytes(size)}</span>
      <Button icon={Download} isPending={saving.isPending} onPress={() => saving.mutate()}>
        Download
      </Button>
      {canChange && <IconButton icon={Trash2} label="Delete this file" onPress={remove} />}
    </>
  )
  return (
    <Inspector title={path} actions={actions}>
      {size > PREVIEW_BYTES ? (
        <Empty icon={File} title="This file is too large to show">
          Download it to open it.
        </Empty>
      ) : (
        <Content key={path} {...props} />
      )}
    </Inspector>
  )
}
