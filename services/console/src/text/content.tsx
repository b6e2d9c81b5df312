import type { SessionHandle } from '@drover/client'
import type { Content, ImagePart } from '@drover/contracts/content'
import { createElement, type ReactNode } from 'react'
import { useApi } from '../shell/api.ts'
import { Failure } from '../ui/states.tsx'
import { Picture } from './picture.tsx'
import { nodes } from './spans.tsx'

function StoredImage({ session, part }: { session: SessionHandle; part: ImagePart }): ReactNode {
  const { blob = '', mediaType } = part
  const { data, error } = useApi(
    ['blob', blob],
    (drover, request) => drover.session(session.id).blob(blob, request),
    { immutable: true },
  )
  if (error) return <Failure error={error} />
  if (!data) return <span className="muted">Loading an image…</span>
  return <Picture data={data} type={mediaType} alt="Attached" />
}

/** The images of a message or a result. */
export function Images(props: { session: SessionHandle; content: Content }): ReactNode {
  const { session, content } = props
  if (typeof content === 'string') return null
  return nodes(
    content.map((part) => part.type === 'image' && createElement(StoredImage, { session, part })),
  )
}
