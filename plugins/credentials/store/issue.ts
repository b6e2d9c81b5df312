import type { Actor } from '@drover/contracts/actor'
import { CREDENTIALS_KEY, type Issued } from '@drover/contracts/credentials'
import { ToolError } from '@drover/plugin'
import type { LoadedSession } from '@drover/plugin/store'
import { chooseCredential } from './callers.ts'
import type { Keyring } from './keyring.ts'
import type { Refresher } from './refresher.ts'
import { type Contents, decrypt, type Row } from './table.ts'
import type { Vault } from './vault.ts'

export interface Sources {
  vault: Vault
  refresher: Refresher
  keyring(): Promise<Keyring>
}

const unusable = (name: string, why: string): ToolError =>
  new ToolError('CREDENTIAL_UNAVAILABLE', `The credential "${name}" cannot be used: ${why}.`)

/** Whoever started the call's turn, and whoever has steered it or a turn that delegated to it. */
async function callersOf(session: LoadedSession, seq: number): Promise<Actor[]> {
  const [turn, call] = await Promise.all([
    session.eventAt<'turn/start'>(session.record.ledger.turn),
    session.eventAt<'tool/call'>(seq),
  ])
  return [turn.data, ...(call.data.others ?? [])]
}

/** Returns the secret for an open call, and refreshes it first if it is due. Throws a `ToolError`. */
export async function issue(
  { vault, refresher, keyring }: Sources,
  session: LoadedSession | undefined,
  { callId, name, rejected }: { callId: string; name: string; rejected?: string },
): Promise<Issued> {
  const open = session?.record.ledger.calls.find(({ id }) => id === callId)
  if (!session || !open) throw unusable(name, 'its call has ended')
  const { tenant, owner } = session.record.info
  const callers = await callersOf(session, open.seq)

  async function read(): Promise<[Row, Contents]> {
    const row = chooseCredential(await vault.candidates(tenant, owner, name), owner, callers)
    if (!row)
      throw new ToolError(
        'CREDENTIAL_MISSING',
        `The ${owner ? 'user' : 'tenant'} has not stored the credential "${name}", which this tool needs.`,
      )
    const contents = decrypt(await keyring(), row)
    if (!contents) throw unusable(name, `no key in ${CREDENTIALS_KEY} decrypts it`)
    return [row, contents]
  }

  let [row, contents] = await read()
  const isDue =
    !contents.secret || row.revision === rejected || (contents.staleAt ?? Infinity) <= Date.now()
  if (contents.grant && isDue && !row.revoked) {
    await refresher.refresh(row, contents, await keyring())
    ;[row, contents] = await read()
  }
  const { revision, revoked, error } = row
  const { secret, grant, expiresAt = Infinity } = contents
  if (revoked) throw unusable(name, `${error}, so its owner must sign in and store it again`)
  // While the issuer is away, a token that is stale but has not expired still serves.
  if (!secret || revision === rejected || (error && expiresAt <= Date.now()))
    throw unusable(name, error ?? 'it was replaced during its refresh')
  return { secret, revision, isRefreshable: grant !== undefined }
}
