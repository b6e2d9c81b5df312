import { pipeline } from 'node:stream/promises'
import type { SessionEvent } from '@drover/client'
import { textOf } from '@drover/contracts/content'
import { DroverError, hasCode } from '@drover/contracts/errors'
import type { Delta } from '@drover/contracts/live'
import type { InboxMode } from '@drover/contracts/runs'
import type { Page, SessionQuery, SessionSummary } from '@drover/contracts/sessions'
import { escapeInvisible, plain, tableOr } from '../format.ts'
import { Progress } from '../progress.ts'
import { readTask } from '../run/task.ts'
import type { Remote } from './connect.ts'
import { showRun, WaitingHints } from './turn.ts'

export { chat } from './chat.ts'
export { cap, caps, usage } from './usage.ts'

/** The largest page of sessions that the API returns. */
const LIST_PAGE = 1000

/** What has stopped waiting by the seq `head` gets no hint on how to answer it. */
async function printLog(
  { json }: Remote,
  { id, head }: SessionSummary,
  batches: AsyncIterable<(SessionEvent | Delta)[]>,
): Promise<void> {
  const { stdout } = process
  const progress = new Progress({ text: stdout, notes: stdout })
  const hints = new WaitingHints(id)
  for await (const batch of batches) {
    if (json)
      stdout.write(batch.map((item) => ('seq' in item ? `${JSON.stringify(item)}\n` : '')).join(''))
    for (const item of json ? [] : batch) {
      progress.apply(item)
      if (item.type === 'user/message' && !item.data.source)
        stdout.write(`\n${plain(textOf(item.data.content)).replace(/^/gm, '> ')}\n`)
      if (item.type === 'approval/decided')
        stdout.write(item.data.decision === 'allow' ? '  Allowed.\n' : '  Denied.\n')
      if (item.type === 'approval/decided' && item.data.arguments)
        stdout.write(`  Edited to ${escapeInvisible(item.data.arguments)}\n`)
      if (item.type === 'turn/end' && item.data.reason !== 'completed')
        stdout.write(plain(`! ${item.data.reason} ${item.data.error?.message ?? ''}\n`))
      hints.apply(item)
      if ('seq' in item && item.seq >= head) stdout.write(hints.take())
    }
  }
}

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

export async function show(remote: Remote, _: object, id: string): Promise<void> {
  const session = remote.drover.session(id)
  const summary = await session.get()
  if (remote.json)
    return remote.print({ ...summary, events: (await Array.fromAsync(session.pages())).flat() }, '')
  const waits = summary.waitingFor
    .map(({ kind, name }) => `\nWaiting for: ${kind}${name ? ` ${name}` : ''}`)
    .join('')
  remote.print(
    summary,
    `${id}: ${summary.state}, agent ${summary.agent}, ${summary.head} events${waits}`,
  )
  await printLog(remote, summary, session.pages())
}

export async function tail(
  remote: Remote,
  { after }: { after?: number },
  id: string,
): Promise<void> {
  const session = remote.drover.session(id)
  const summary = await session.get()
  await printLog(remote, summary, session.follow({ after: after ?? summary.head }))
}

export async function send(
  remote: Remote,
  { agent, mode, wait }: { agent?: string; mode: InboxMode; wait: boolean },
  session: string,
  words: string[],
): Promise<void> {
  const { drover, print } = remote
  const content = await readTask(words).catch((error) => {
    if (!hasCode(error, 'INVALID_REQUEST')) throw error
    throw new DroverError(
      'INVALID_REQUEST',
      'give a session and then a message, as in: drover send my-session "Hello"',
    )
  })
  if (mode !== 'followup')
    return print(await drover.session(session).send(content, { mode }), 'Accepted.')
  if (wait) {
    if ((await showRun(remote, { content, session, agent })).reason !== 'completed')
      process.exitCode = 1
    return
  }
  const run = await drover.start({ content, session, agent })
  print(run, run.id)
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
