/** Saves data as a file. Its type is never one that a browser would open as a page. */
export function download(data: Blob | string, name: string): void {
  const href = URL.createObjectURL(new Blob([data], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  URL.revokeObjectURL(href)
}
