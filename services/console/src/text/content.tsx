import type { SessionHandle } from '@drover/client'
import type { Content } from '@drover/contracts/content'
import { type ReactNode, useEffect, useState } from 'react'
import { Await, useLoad } from '../shell/data.tsx'

/** The media type is always a raster image type, so the URL can never open as a page. */
export function Picture({ data, type, alt }: { data: Blob; type: string; alt: string }): ReactNode {
  const [url, setUrl] = useState<string>()
  useEffect(() => {
    const made = URL.createObjectURL(new Blob([data], { type }))
    setUrl(made)
    return () => URL.revokeObjectURL(made)
  }, [data, type])
  return url && <img className="picture" src={url} alt={alt} />
}

function StoredImage({
  session,
  blob,
  type,
}: {
  session: SessionHandle
  blob: string
  type: string
}): ReactNode {
  const loaded = useLoad(blob, (signal) => session.blob(blob, { signal }))
  return <Await of={loaded}>{(data) => <Picture data={data} type={type} alt="Attached" />}</Await>
}

export function Images({
  session,
  content,
}: {
  session: SessionHandle
  content: Content
}): ReactNode {
  if (typeof content === 'string') return null
  return content.map(
    (part) =>
      part.type === 'image' &&
      part.blob && (
        <StoredImage key={part.blob} session={session} blob={part.blob} type={part.mediaType} />
      ),
  )
}
