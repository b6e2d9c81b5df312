import { text } from 'node:stream/consumers'
import { CredentialRequest } from '@drover/contracts/credentials'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { tableOr } from '../format.ts'
import { limited } from '../run/task.ts'
import type { Remote } from './connect.ts'

function parseGrant(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    // The parser's message would quote the secret.
    throw new DroverError('INVALID_REQUEST', 'with --oauth, stdin must be JSON')
  }
}

/** The secret is never an argument, which `ps` and the shell's history would show. */
export async function set(
  { drover, print }: Remote,
  { oauth, shared }: { oauth?: boolean; shared?: boolean },
  name: string,
): Promise<void> {
  const input = process.stdin.isTTY ? '' : (await text(limited(process.stdin, 'secret'))).trim()
  if (!input)
    throw new DroverError(
      'INVALID_REQUEST',
      `pipe the secret in, as in: drover credentials set ${name} < token.txt`,
    )
  const given = oauth ? { oauth: parseGrant(input), shared } : { secret: input, shared }
  const request = parseOrThrow(CredentialRequest, given, 'INVALID_REQUEST', 'the credential')
  print(await drover.credentials.set(name, request), 'Stored.')
}

export async function list(
  { drover, print }: Remote,
  { owner }: { owner?: string },
): Promise<void> {
  const items = await drover.credentials.list({ owner })
  const rows = items.map(({ name, owner, shared, kind, status, error }) => [
    name,
    owner ?? (shared ? 'tenant, shared' : 'tenant'),
    kind,
    error ? `${status}: ${error}` : status,
  ])
  print({ items }, tableOr('No credentials.', ['NAME', 'OWNER', 'KIND', 'STATUS'], rows))
}

export async function remove({ drover, print }: Remote, _: object, name: string): Promise<void> {
  await drover.credentials.delete(name)
  print({ name }, 'Deleted.')
}

export async function reencrypt({ drover, print }: Remote): Promise<void> {
  const counts = await drover.credentials.reencrypt()
  print(
    counts,
    `Re-encrypted: ${counts.reencrypted}. Unreadable with these keys: ${counts.unreadable}.`,
  )
  if (counts.unreadable > 0) process.exitCode = 1
}
