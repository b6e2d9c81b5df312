import type { Content, ImagePart } from '@drover/contracts/content'
import type { InboxMode } from '@drover/contracts/runs'
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react'
import { useAction } from '../shell/data.tsx'

interface ComposerProps {
  onSend(content: Content, mode: InboxMode): Promise<unknown>
  /** Set while a turn is running. */
  onStop?(): Promise<unknown>
}

async function imagePart(file: File): Promise<ImagePart> {
  return {
    type: 'image',
    mediaType: file.type as ImagePart['mediaType'],
    data: new Uint8Array(await file.arrayBuffer()).toBase64(),
  }
}

export function Composer({ onSend, onStop }: ComposerProps): ReactNode {
  const [text, setText] = useState('')
  const [images, setImages] = useState<File[]>([])
  const picker = useRef<HTMLInputElement>(null)
  const sending = useAction()
  const stopping = useAction()
  const blank = !text.trim() && images.length === 0

  const send = (mode: InboxMode): Promise<void> =>
    sending.act(async () => {
      if (blank) return
      await onSend(
        images.length > 0
          ? [{ type: 'text', text }, ...(await Promise.all(images.map(imagePart)))]
          : text,
        mode,
      )
      // Keep any text that was typed while the message was being sent.
      setText((now) => (now.startsWith(text) ? now.slice(text.length) : now))
      setImages([])
    })
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    void send(onStop && !event.altKey ? 'steer' : 'followup')
  }
  const attach = (files: FileList | null): void =>
    setImages([...images, ...[...(files ?? [])].filter(({ type }) => type.startsWith('image/'))])

  return (
    <div className="composer">
      {sending.failure}
      {stopping.failure}
      <textarea
        aria-label="Message"
        placeholder={
          onStop ? 'Steer this turn, or queue a message for the next' : 'Message the agent'
        }
        // biome-ignore lint/a11y/noAutofocus: writing a message is what the page is for
        autoFocus
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
        onPaste={(event) => attach(event.clipboardData.files)}
      />
      <div className="row wrap">
        <input
          ref={picker}
          hidden
          type="file"
          multiple
          accept="image/png,image/jpeg,image/gif,image/webp"
          onChange={(event) => attach(event.target.files)}
        />
        <button
          type="button"
          className="quiet"
          onClick={() => (images.length > 0 ? setImages([]) : picker.current?.click())}
        >
          {images.length > 0 ? `Remove ${images.map(({ name }) => name).join(', ')}` : 'Add image'}
        </button>
        <span className="grow" />
        {onStop && (
          <>
            <button type="button" disabled={stopping.busy} onClick={() => stopping.act(onStop)}>
              Stop
            </button>
            <button
              type="button"
              title="Alt+Enter"
              disabled={blank || sending.busy}
              onClick={() => send('followup')}
            >
              Queue
            </button>
          </>
        )}
        <button
          type="button"
          title="Enter"
          className="primary"
          disabled={blank || sending.busy}
          onClick={() => send(onStop ? 'steer' : 'followup')}
        >
          {onStop ? 'Steer' : 'Send'}
        </button>
      </div>
    </div>
  )
}
