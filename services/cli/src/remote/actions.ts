import { pipeline } from 'node:stream/promises'
import { DroverError } from '@drover/contracts/error-codes'
import type { Page, SessionQuery, SessionSummary } from '@drover/contracts/sessions'
import { escapeInvisible, tableOr } from '../format.ts'
import type { Remote } from './connect.ts'

/** The largest page of sessions that the API returns. */
const LIST_PAGE = 1000

export async function list(
  { drover, json, print }: Remote,
  { words: q, limit, ...options }: SessionQuery & { words?: string },
): Promise<void> {
  const { agent, owner, state, search, metadata, reason, from, to } = options
  const filters = { agent, owner, state, search, q, metadata, reason, from, to }
  const page: Page<SessionSummary, string> = { items: [], next: null }
  do {
    const wanted = Math.min(limit - page.items.length, LIST_PAGE)
    const { items, next } = await drover.sessions({
      ...filters,
      limit: wanted,
      after: page.next ?? undefined,
    })
    page.items.push(...items)
    page.next = next
  } while (page.next && page.items.length < limit)
  const rows = page.items.map(({ id, state, reason = '', agent, updatedAt, title }) => [
    id,
    state,
    reason,
    agent,
    updatedAt.slice(0, 19),
    title,
  ])
  print(
    page,
    tableOr(
      'No sessions.',
      ['SESSION', 'STATE', 'LAST TURN', 'AGENT', 'UPDATED (UTC)', 'TITLE'],
      rows,
    ),
  )
  if (page.next && !json) console.error('There are more: raise --limit.')
}

export async function rename(
  { drover, print }: Remote,
  _: object,
  id: string,
  words: string[],
): Promise<void> {
  print(await drover.session(id).rename(words.join(' ')), 'Renamed.')
}

export async function cancel({ drover, print }: Remote, _: object, id: string): Promise<void> {
  print(await drover.session(id).cancel(), 'Cancelled.')
}

export async function fork(
  { drover, print }: Remote,
  { at }: { at?: number },
  source: string,
): Promise<void> {
  const { id } = await drover.session(source).fork({ at })
  print({ id }, id)
}

export async function exportSession({ drover }: Remote, _: object, id: string): Promise<void> {
  await pipeline((await drover.session(id).export()).stream(), process.stdout, { end: false })
}

export async function eraseUser(
  { drover, print }: Remote,
  _: object,
  owner: string,
): Promise<void> {
  await drover.eraseUser(owner)
  print({ owner }, 'Erased.')
}

export async function approve(
  { drover, print }: Remote,
  { deny, reason, arguments: edit }: { deny?: boolean; reason?: string; arguments?: string },
  id: string | undefined,
): Promise<void> {
  if (id)
    return print(
      await drover.decide(id, { decision: deny ? 'deny' : 'allow', reason, arguments: edit }),
      deny ? 'Denied.' : 'Allowed.',
    )
  if (deny || reason || edit !== undefined)
    throw new DroverError(
      'INVALID_REQUEST',
      'name the approval to decide: `drover approve` lists them',
    )
  const items = await drover.approvals()
  const lines = items.map(
    (approval) =>
      `${approval.id}  in ${approval.session}\n  ${escapeInvisible(`${approval.name} ${approval.arguments}`)}`,
  )
  print({ items }, lines.join('\n') || 'No approval is pending.')
}
