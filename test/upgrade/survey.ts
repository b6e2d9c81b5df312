/** Reads all that the HTTP API tells of a session, so that the answers of two versions can be compared. */
import type { Api } from '../fixture/api.ts'

async function bytesAt(api: Api, path: string): Promise<Buffer> {
  const response = await api.fetch('GET', path)
  if (!response.ok) throw new Error(`GET ${path}: ${response.status} ${await response.text()}`)
  return Buffer.from(await response.arrayBuffer())
}

export async function exportOf(api: Api, id: string): Promise<string> {
  return (await bytesAt(api, `/v1/sessions/${id}/export`)).toString()
}

/** Every entry of the workspace. A file has its bytes, in hex. */
export async function filesOf(api: Api, id: string, folder = ''): Promise<object[]> {
  const { items } = await api.ok(
    'GET',
    `/v1/sessions/${id}/files${folder && `?path=${encodeURIComponent(folder)}`}`,
  )
  const entries: object[] = []
  for (const { path, type } of items) {
    const content =
      type === 'file'
        ? (await bytesAt(api, `/v1/sessions/${id}/files/${path}`)).toString('hex')
        : null
    entries.push(
      { path, type, content },
      ...(type === 'directory' ? await filesOf(api, id, path) : []),
    )
  }
  return entries
}

export async function survey(api: Api, id: string) {
  const base = `/v1/sessions/${id}`
  const events = await api.events(id)
  const each = <T>(type: string, read: (event: any) => Promise<T>) =>
    Promise.all(events.filter((e) => e.type === type).map(read))
  const blobs = new Set(JSON.stringify(events).match(/(?<="blob":")\w+/g))
  return {
    session: await api.ok('GET', base),
    usage: await api.ok('GET', `${base}/usage`),
    events,
    exported: (await exportOf(api, id))
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
    files: await filesOf(api, id),
    blobs: await Promise.all(
      [...blobs].map(async (blob) =>
        (await bytesAt(api, `${base}/blobs/${blob}`)).toString('base64'),
      ),
    ),
    requests: await each('assistant/message', ({ seq }) =>
      api.ok('GET', `${base}/requests/${seq}`),
    ),
    // A fork has no diffs of the turns that it inherited, so a refusal is an answer too.
    diffs: await each('turn/end', async ({ data }) => {
      const { status, body } = await api.send('GET', `${base}/turns/${data.turn}/diff`)
      return status === 200 ? body : { status }
    }),
  }
}
