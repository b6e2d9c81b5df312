import type { RequestOptions } from '@drover/client'
import type { Content } from '@drover/contracts/content'
import type { InboxMode } from '@drover/contracts/runs'
import { FileText, Paperclip, Square, X } from 'lucide-react'
import { type DragEvent, type KeyboardEvent, type ReactNode, useRef, useState } from 'react'
import { FileTrigger } from 'react-aria-components/FileTrigger'
import { useWrite } from '../shell/api.ts'
import { bytes } from '../text/format.ts'
import { Picture } from '../text/picture.tsx'
import { Notice } from '../ui/badge.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { Failure } from '../ui/states.tsx'
import { useStore } from '../ui/store.ts'
import { type Attachment, contentOf, readAttachment } from './attachments.ts'
import type { Draft } from './drafts.ts'
import './composer.css'

interface ComposerProps {
  draft: Draft
  onSend(content: Content, options: RequestOptions & { mode: InboxMode }): Promise<unknown>
  /** Set while a turn is running. */
  onStop?(): Promise<unknown>
}

function Preview({ file, onRemove }: { file: Attachment; onRemove(): void }): ReactNode {
  return (
    <li className="attachment" title={'text' in file ? file.text.slice(0, 400) : undefined}>
      {'text' in file ? <FileText /> : <Picture data={file.image} type={file.mediaType} alt="" />}
      <span className="grow">
        <span className="truncate">{file.name}</span>
        <span className="truncate muted small">
          {bytes(file.size)}
          {'text' in file && ` · ${file.text.slice(0, 60)}`}
        </span>
      </span>
      <IconButton icon={X} label={`Remove ${file.name}`} onPress={onRemove} />
    </li>
  )
}

export function Composer({ draft, onSend, onStop }: ComposerProps): ReactNode {
  const text = useStore(draft.text)
  const files = useStore(draft.files)
  const input = useRef<HTMLTextAreaElement>(null)
  const [refusals, setRefusals] = useState<string[]>([])
  const [isDropTarget, setDropTarget] = useState(false)
  const isBlank = !text.trim() && files.length === 0

  const stopping = useWrite(async () => onStop?.())
  const sending = useWrite(
    async (_, mode: InboxMode) => {
      const idempotencyKey = `draft-${draft.revision}`
      await onSend(await contentOf(text, files), { mode, idempotencyKey })
      await draft.remove(text, files)
    },
    { inline: true },
  )
  function send(mode: InboxMode): void {
    if (isBlank || sending.isPending) return
    setRefusals([])
    sending.mutate(mode)
    input.current?.focus()
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    send(onStop && !event.altKey ? 'steer' : 'followup')
  }
  async function attach(chosen: FileList | null): Promise<void> {
    const read = await Promise.allSettled(Array.from(chosen ?? [], readAttachment))
    const added = read.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))
    setRefusals(read.flatMap((result) => ('reason' in result ? [result.reason.message] : [])))
    await draft.changeFiles((all) => [...all, ...added])
  }
  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return
    event.preventDefault()
    setDropTarget(event.type === 'dragover')
    if (event.type === 'drop') void attach(event.dataTransfer.files)
  }

  return (
    <fieldset
      className="composer"
      aria-label="Composer"
      data-drop-target={isDropTarget || undefined}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      {sending.error && <Failure error={sending.error} />}
      {refusals.length > 0 && <Notice tone="danger">{refusals.join('\n')}</Notice>}
      {files.length > 0 && (
        <ul className="attachments" aria-label="Attachments">
          {files.map((file) => (
            <Preview
              key={file.id}
              file={file}
              onRemove={() => {
                input.current?.focus()
                void draft.changeFiles((all) => all.filter((other) => other !== file))
              }}
            />
          ))}
        </ul>
      )}
      <textarea
        ref={input}
        aria-label="Message"
        placeholder={onStop ? 'Steer this turn, or queue a message' : 'Message the agent'}
        // biome-ignore lint/a11y/noAutofocus: writing a message is what the page is for
        autoFocus={matchMedia('(hover: hover)').matches}
        value={text}
        onChange={({ target }) => draft.write(target.value)}
        onKeyDown={onKeyDown}
        onPaste={({ clipboardData }) => {
          // Office programs put a picture of the text beside the text.
          if (!clipboardData.getData('text/plain')) void attach(clipboardData.files)
        }}
      />
      <div className="row">
        <FileTrigger allowsMultiple onSelect={attach}>
          <IconButton icon={Paperclip} label="Attach files" />
        </FileTrigger>
        <span className="grow" />
        {onStop && (
          <>
            <Button icon={Square} isPending={stopping.isPending} onPress={() => stopping.mutate()}>
              Stop
            </Button>
            <Button isDisabled={isBlank} onPress={() => send('followup')}>
              Queue{' '}
              <kbd className="wide-only" aria-hidden>
                Alt ↵
              </kbd>
            </Button>
          </>
        )}
        <Button
          variant="primary"
          className="composer-send"
          isDisabled={isBlank}
          isPending={sending.isPending}
          onPress={() => send(onStop ? 'steer' : 'followup')}
        >
          {onStop ? 'Steer' : 'Send'}
        </Button>
      </div>
    </fieldset>
  )
}
