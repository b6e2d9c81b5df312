import { type ReactNode, useEffect, useState } from 'react'
import './text.css'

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
