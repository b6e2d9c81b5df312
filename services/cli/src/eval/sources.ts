/** Chooses the sessions of an eval, and imports those that are in files. */
import { isUtf8 } from 'node:buffer'
import { readdirSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { ApiError, type Drover } from '@drover/client'
import { DroverError } from '@drover/contracts/errors'
import { IMPORT_BYTES, JSON_LINES } from '@drover/contracts/forks'
import type { SessionQuery } from '@drover/contracts/sessions'

export type Source = { session: string } | { file: string }

const PAGE = 200

export const nameOf = (source: Source): string => ('file' in source ? source.file : source.session)

/** A folder stands for the `.jsonl` files in it. */
export function exportsIn(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path]
  const names = readdirSync(path).filter((name) => /^[^.].*\.jsonl$/i.test(name))
  if (names.length === 0) throw new DroverError('NOT_FOUND', `${path} has no .jsonl file`)
  return names.sort().map((name) => join(path, name))
}

/** The newest sessions that match. A subagent's session is left to its parent's rerun. */
export async function findSessions(
  drover: Drover,
  query: Partial<SessionQuery>,
  limit: number,
): Promise<Source[]> {
  const found: Source[] = []
  for (let after: string | null | undefined; after !== null && found.length < limit; ) {
    const { items, next } = await drover.sessions({ ...query, after, limit: PAGE })
    for (const { id, parent } of items) if (!parent) found.push({ session: id })
    after = next
  }
  return found.slice(0, limit)
}

async function readExport(file: string): Promise<string> {
  const size = statSync(file, { throwIfNoEntry: false })?.size
  if (size === undefined) throw new DroverError('NOT_FOUND', 'there is no such file')
  if (size > IMPORT_BYTES)
    throw new DroverError('INVALID_REQUEST', `it is larger than ${IMPORT_BYTES} bytes`)
  const bytes = await readFile(file)
  if (!isUtf8(bytes))
    throw new DroverError('INVALID_REQUEST', 'it is not UTF-8 text. Save it as UTF-8')
  return bytes.toString()
}

/** Imports a file as the session `id`. Doing so again changes nothing. */
export async function importFile(
  drover: Drover,
  file: string,
  query: { id: string; agent?: string },
): Promise<void> {
  await drover.request('POST', '/v1/sessions/import', {
    query,
    body: await readExport(file),
    headers: { 'content-type': JSON_LINES },
    idempotencyKey: query.id,
  })
}

/** Deletes an imported session and its reruns. A damaged file has left none. */
export async function deleteImport(drover: Drover, id: string): Promise<void> {
  try {
    await drover.session(id).delete()
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 404)) throw error
  }
}

/** Identifies a source. A file that has changed is another source. */
export function stampOf(source: Source): unknown {
  if (!('file' in source)) return source
  const stats = statSync(source.file, { throwIfNoEntry: false })
  return [resolve(source.file), stats?.size, stats?.mtimeMs]
}
